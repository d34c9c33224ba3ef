package org.agoradb.reading;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.agoradb.core.type.SqlType;

/** One file, as rows that can be read again and again. */
public interface Source {
    interface Sink {
        void accept(Row row) throws SQLException;
    }

    /** The file as the user named it. */
    String name();

    /** Complete once the rows have been read. A column that the file does not name has the empty name. */
    List<String> columns();

    void scan(Sink sink) throws IOException, SQLException;

    /** {@code wanted} has the type that is to be made of each column. Any other column may be given as NULL. */
    default void scan(Map<Integer, SqlType> wanted, Sink sink) throws IOException, SQLException {
        scan(sink);
    }

    /** How many rows the file itself says that it has. Such a file declares its types too. */
    default OptionalLong declaredRows() {
        return OptionalLong.empty();
    }

    /** Whether its columns go by position. */
    default boolean isPositional() {
        return false;
    }

    /** The type that the file itself gives to a column. */
    default Optional<SqlType> declaredType(int column) {
        return Optional.empty();
    }

    /** The decimal marks that files of its kind have. If that is one, it needs no evidence, and the other needs the user's word. */
    default Set<DecimalMark> usualMarks() {
        return Set.of(DecimalMark.POINT);
    }

    default String place(long line) {
        return name() + ", line " + line;
    }

    default String place(long line, int column) {
        String label = columns().get(column);
        return place(line) + ", column " + (label.isEmpty() ? String.valueOf(column + 1) : Field.shown(label));
    }
}
