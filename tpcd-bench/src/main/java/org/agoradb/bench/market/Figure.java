package org.agoradb.bench.market;

import com.google.errorprone.annotations.FormatMethod;
import com.google.errorprone.annotations.FormatString;
import java.util.Locale;

/** One line of a benchmark's report. */
public record Figure(String name, String value) {

    @FormatMethod
    static Figure of(String name, @FormatString String format, Object... values) {
        return new Figure(name, String.format(Locale.ROOT, format, values));
    }
}
