package org.agoradb.storage;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** New versions on their way into a fragment's table, each with the id, creator and keys that are given for its position. */
record Insertion(
        Sql sql,
        FragmentTable fragment,
        IntToLongFunction ids,
        IntFunction<Stamp> creators,
        Map<Integer, List<ByteString>> keys) {
    /** A statement opens the table and its indexes once for all its rows, but Derby passes each row through the others. */
    private static final int GROUP = 16;

    /** Fewer rows than this do not repay compiling the statement for a group. */
    private static final int MANY = 256;

    void store(List<byte[]> contents) throws SQLException {
        Map<Boolean, List<Integer>> byLength = IntStream.range(0, contents.size())
                .boxed()
                .collect(Collectors.partitioningBy(row -> contents.get(row).length > Versions.LONGEST_INLINE));
        List<Integer> inline = requireNonNull(byLength.get(false));
        int grouped = inline.size() < MANY ? 0 : inline.size() / GROUP * GROUP;
        insert("content", GROUP, inline.subList(0, grouped), contents);
        insert("content", 1, inline.subList(grouped, inline.size()), contents);
        insert("long_content", 1, requireNonNull(byLength.get(true)), contents);
    }

    private void insert(String column, int atOnce, List<Integer> rows, List<byte[]> contents) throws SQLException {
        if (rows.isEmpty()) {
            return;
        }
        try (PreparedStatement insert = sql.prepare(text(column, atOnce))) {
            for (List<Integer> group : Lists.partition(rows, atOnce)) {
                int parameter = 1;
                for (int row : group) {
                    insert.setLong(parameter++, ids.applyAsLong(row));
                    insert.setLong(parameter++, creators.apply(row).value());
                    insert.setBytes(parameter++, contents.get(row));
                    for (List<ByteString> key : keys.values()) {
                        insert.setBytes(parameter++, key.get(row).toByteArray());
                    }
                }
                insert.executeUpdate();
            }
        }
    }

    private String text(String column, int rows) {
        String keyColumns = keys.keySet().stream()
                .map(index -> ", " + FragmentTable.key(index))
                .collect(Collectors.joining());
        String row = "(?, ?, " + Versions.NOBODY + ", ?" + ", ?".repeat(keys.size()) + ")";
        return "INSERT INTO " + fragment.name() + " (id, created, deleted, " + column + keyColumns + ") VALUES "
                + String.join(", ", Collections.nCopies(rows, row));
    }
}
