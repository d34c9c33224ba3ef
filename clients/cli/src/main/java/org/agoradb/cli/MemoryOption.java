package org.agoradb.cli;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The {@code --memory} option of a benchmark. */
final class MemoryOption {
    @Option(
            names = "--memory",
            converter = Size.class,
            paramLabel = "SIZE",
            description = "Each site's memory setting, such as 1GB.")
    @Nullable
    String size;

    void applyTo(ScratchFederation federation) throws IOException {
        if (size != null) {
            federation.limitMemory(size);
        }
    }

    /** Lets through only what is safe in TOML. The sites judge the unit and the amount. */
    static final class Size implements ITypeConverter<String> {
        @Override
        public String convert(String text) {
            if (!text.matches("[\\d.]+ ?[a-zA-Z]+")) {
                throw new TypeConversionException("'" + text + "' is not a size, such as 1GB");
            }
            return text;
        }
    }
}
