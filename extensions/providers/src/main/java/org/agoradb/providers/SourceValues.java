package org.agoradb.providers;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.type.Casts;
import org.agoradb.core.type.SqlType;

/** Turns what a source gives as text into Agora's values. */
public final class SourceValues {
    private static final int LONGEST_QUOTED = 100;

    private SourceValues() {}

    /** A number that is too large may have been computed, and then fails as it would have in Agora. */
    public static Object read(String source, String column, String text, SqlType type) {
        try {
            if (type.isText() && text.indexOf('\0') >= 0) {
                throw Problem.BAD_CHARACTER.with("a zero byte");
            }
            return requireNonNull(Casts.cast(text, type));
        } catch (AgoraException e) {
            throw e.is(Problem.OUT_OF_RANGE)
                    ? Problem.OUT_OF_RANGE.with("a value of \"" + column + "\" at source " + source + " is")
                    : Problem.SOURCE_MISFIT.with(
                            source,
                            "'" + Ascii.truncate(text.replace("\0", "\\0"), LONGEST_QUOTED, "…") + "' in column \""
                                    + column + "\" is no " + type);
        }
    }
}
