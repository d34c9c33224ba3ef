package org.agoradb.reading;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A row's fields, which may stop short of the last columns, and the line where it starts. */
public record Row(long line, List<@Nullable Field> fields) {
    @Nullable
    Field field(int column) {
        return column < fields.size() ? fields.get(column) : null;
    }

    /** Without the blanks around it, and empty for NULL. */
    String text(int column) {
        Field field = field(column);
        return field == null ? "" : field.stripped();
    }

    List<String> texts() {
        return IntStream.range(0, fields.size()).mapToObj(this::text).toList();
    }

    /** As in {@code a, b, c}. */
    boolean isSpaced() {
        return fields.size() > 1
                && fields.stream()
                        .skip(1)
                        .allMatch(field -> field != null
                                && field.form() == Field.Form.BARE
                                && field.text().startsWith(" "));
    }
}
