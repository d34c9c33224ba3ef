package org.agoradb.sitemanager.image;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import java.util.List;
import java.util.stream.Stream;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.schema.ColumnDefinition;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.type.SqlType;
import org.agoradb.sitemanager.engine.RowAppender;

/** The DuckDB table that holds a fragment's image under one set of columns, during one stay at this site. */
record Layout(FragmentId fragment, long incarnation, TableDefinition table) {
    /** The time of death of a version that is alive. */
    static final long NEVER = Long.MAX_VALUE;

    /** Column ids are never reused, so a table of this name is right for every definition that leads to it. */
    String name() {
        String columns =
                table.columns().stream().map(column -> column.id() + ",").collect(joining());
        return "f_" + fragment.table().toString().replace("-", "") + "_" + fragment.number() + "_" + incarnation + "_"
                + Hashing.farmHashFingerprint64().hashString(columns, UTF_8);
    }

    List<SqlType> types() {
        return table.columns().stream().map(ColumnDefinition::type).toList();
    }

    /** Some BIGINT columns, then the table's. */
    List<String> declarations(String... leading) {
        return Stream.concat(
                        Stream.of(leading).map(name -> name + " BIGINT"),
                        table.columns().stream()
                                .map(column -> "c" + column.id() + " " + RowAppender.storedType(column.type())))
                .toList();
    }

    /** The expression for one of the table's columns, or for one of a scan's special ones. */
    String read(int columnId) {
        return switch (columnId) {
            case Scan.ROW_ID -> "row_id";
            case Scan.FRAGMENT -> "CAST(" + fragment.number() + " AS INTEGER)";
            default -> RowAppender.read("c" + columnId, table.column(columnId).type());
        };
    }
}
