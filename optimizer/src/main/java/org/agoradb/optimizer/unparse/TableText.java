package org.agoradb.optimizer.unparse;

import static java.util.stream.Collectors.joining;

import com.google.common.math.LongMath;
import java.util.ArrayList;
import java.util.List;
import org.agoradb.core.id.Words;
import org.agoradb.core.market.Durations;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.schema.ColumnDefinition;
import org.agoradb.core.schema.IndexDefinition;
import org.agoradb.core.schema.Placement;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.rewrite.Lists;

/** Writes the statements that make one table. */
final class TableText {
    private final TableDefinition table;
    private final ExpressionText expressions;

    TableText(TableDefinition table) {
        this.table = table;
        expressions = new ExpressionText(column -> name(column.id()), subquery -> {
            throw new IllegalStateException("a subquery in a definition of " + table.name());
        });
    }

    /** Without {@code AT}. Its identity columns start where its counter stands. */
    String create(long counter) {
        return unfragmented(counter) + fragmentation();
    }

    String unfragmented(long counter) {
        List<String> elements = new ArrayList<>(Lists.map(table.columns(), column -> column(column, counter)));
        table.indexes().stream()
                .filter(index -> index.kind() == IndexDefinition.Kind.PRIMARY)
                .forEach(
                        key -> elements.add("CONSTRAINT " + Words.quoted(key.name()) + " PRIMARY KEY " + columns(key)));
        table.checks()
                .forEach(check -> elements.add("CONSTRAINT " + Words.quoted(check.name()) + " CHECK ("
                        + expressions.of(check.condition()) + ")"));
        String described = table.name().quoted() + " (" + String.join(", ", elements) + ")";
        return table.events()
                .map(events -> "CREATE STREAM " + described + " ORDERED BY " + name(events.timeColumn()) + " SLACK '"
                        + Durations.format(events.slack())
                        + events.timeout()
                                .map(timeout -> "' TIMEOUT '" + Durations.format(timeout))
                                .orElse("") + "' RETENTION '" + Durations.format(events.retention()) + "'")
                .orElse("CREATE TABLE " + described);
    }

    String create(IndexDefinition index) {
        return "CREATE " + (index.isUnique() ? "UNIQUE " : "") + "INDEX " + Words.quoted(index.name()) + " ON "
                + table.name().quoted()
                + index.language()
                        .map(language -> " USING text " + columns(index) + " WITH (language = '" + language + "')")
                        .orElse(" " + columns(index));
    }

    String text(Expression value) {
        return expressions.of(value.is(ScalarFunction.ASSIGN) ? value.operands().get(0) : value);
    }

    private String column(ColumnDefinition column, long counter) {
        return Words.quoted(column.name()) + " " + Spelled.type(column.type())
                + (column.notNull() ? " NOT NULL" : "")
                + column.defaultValue()
                        .map(value -> " DEFAULT (" + text(value) + ")")
                        .orElse("")
                + column.identity().map(identity -> identity(identity, counter)).orElse("");
    }

    private static String identity(ColumnDefinition.Identity identity, long counter) {
        long next = LongMath.saturatedAdd(identity.start(), LongMath.saturatedMultiply(counter, identity.increment()));
        return " GENERATED " + (identity.always() ? "ALWAYS" : "BY DEFAULT") + " AS IDENTITY (START WITH " + next
                + " INCREMENT BY " + identity.increment() + ")";
    }

    String fragmentation() {
        Placement placement = table.placement();
        return switch (placement.scheme()) {
            case SINGLE -> "";
            case HASH ->
                " FRAGMENT BY HASH (" + name(placement.keyColumn()) + ") INTO "
                        + placement.fragments().size();
            case RANGE -> {
                SqlType key = table.column(placement.keyColumn()).type();
                String splits = placement.fragments().stream()
                        .skip(1)
                        .map(fragment -> Spelled.constant(fragment.lower(), key))
                        .collect(joining(", "));
                yield " FRAGMENT BY RANGE (" + name(placement.keyColumn()) + ")"
                        + (splits.isEmpty() ? "" : " SPLIT AT (" + splits + ")");
            }
        };
    }

    private String columns(IndexDefinition index) {
        return index.columns().stream().map(this::name).collect(joining(", ", "(", ")"));
    }

    private String name(int column) {
        return Words.quoted(table.column(column).name());
    }
}
