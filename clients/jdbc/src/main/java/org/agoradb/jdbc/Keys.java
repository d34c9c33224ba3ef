package org.agoradb.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.agoradb.proto.Instruction;
import org.agoradb.proto.Outcome;
import org.agoradb.proto.Row;
import org.jspecify.annotations.Nullable;

/** The keys that a statement's writes have generated. */
final class Keys {
    private List<Outcome.Column> columns = List.of();
    private final List<Row> rows = new ArrayList<>();

    static Optional<Instruction.Keys> of(int wish) throws SQLException {
        return switch (wish) {
            case Statement.NO_GENERATED_KEYS -> Optional.empty();
            case Statement.RETURN_GENERATED_KEYS -> Optional.of(Instruction.Keys.getDefaultInstance());
            default -> throw Errors.badArgument(wish + " is neither RETURN_GENERATED_KEYS nor NO_GENERATED_KEYS");
        };
    }

    static Optional<Instruction.Keys> of(String @Nullable [] names) {
        return names == null || names.length == 0
                ? Optional.empty()
                : Optional.of(Instruction.Keys.newBuilder()
                        .addAllColumns(List.of(names))
                        .build());
    }

    static Optional<Instruction.Keys> of(int @Nullable [] positions) throws SQLException {
        if (positions != null && positions.length > 0) {
            throw Errors.unsupported("generated keys by position; give their names");
        }
        return Optional.empty();
    }

    /** Gives how many rows the write changed. */
    long add(Outcome.Columns heading, Batches batches) throws SQLException {
        columns = heading.getColumnsList();
        long before = rows.size();
        for (Optional<List<Row>> batch = batches.next(); batch.isPresent(); batch = batches.next()) {
            rows.addAll(batch.get());
        }
        return rows.size() - before;
    }

    ResultSet result(AgoraStatement statement) {
        return new AgoraResultSet(statement, Batches.of(rows), columns, 0);
    }
}
