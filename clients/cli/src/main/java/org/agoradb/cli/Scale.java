package org.agoradb.cli;

import com.google.common.primitives.Doubles;
import org.agoradb.bench.TpchData;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the {@code --scale} option. */
final class Scale implements ITypeConverter<TpchData> {
    @Override
    public TpchData convert(String text) {
        Double scale = Doubles.tryParse(text);
        // Below 0.01 the generator repeats keys of partsupp.
        if (scale == null || !(scale >= 0.01 && scale <= 1000)) {
            throw new TypeConversionException("'" + text + "' is not a number from 0.01 to 1000");
        }
        return new TpchData(scale);
    }
}
