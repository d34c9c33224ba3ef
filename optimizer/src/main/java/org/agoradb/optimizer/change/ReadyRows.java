package org.agoradb.optimizer.change;

import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.schema.ColumnDefinition;
import org.agoradb.core.type.Casts;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.Values;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.Selection;
import org.agoradb.optimizer.syntax.Statement;
import org.jspecify.annotations.Nullable;

/**
 * Tells when a batch's rows of parameters are already the rows to be stored, as they are when an application loads a table
 * with values of its columns' own types. They then need no binding, and travel on in the form in which they came.
 */
final class ReadyRows {
    private ReadyRows() {}

    static boolean are(List<? extends List<? extends @Nullable Object>> batch, Statement.Insert insert, Target target) {
        List<ColumnDefinition> columns = target.table().columns();
        return target.table().checks().isEmpty()
                && (insert.columns().isEmpty() || target.named(insert.columns()).equals(columns))
                && insert.source().orElse(null) instanceof Selection.Values values
                && values.rows().size() == 1
                && areParametersInOrder(values.rows().get(0), columns.size())
                && batch.stream().allMatch(row -> fits(row, columns));
    }

    private static boolean areParametersInOrder(List<Expr> values, int count) {
        return values.size() == count
                && IntStream.range(0, count)
                        .allMatch(i -> values.get(i) instanceof Expr.Parameter parameter && parameter.index() == i);
    }

    private static boolean fits(List<? extends @Nullable Object> row, List<ColumnDefinition> columns) {
        if (row.size() != columns.size()) {
            return false;
        }
        try {
            for (int i = 0; i < columns.size(); i++) {
                Object value = row.get(i);
                SqlType type = columns.get(i).type();
                if (value != null && !(isOfKind(value, type) && value.equals(Casts.assign(value, type)))) {
                    return false;
                }
            }
            return true;
        } catch (AgoraException leftForBindingToReport) {
            return false;
        }
    }

    private static boolean isOfKind(Object value, SqlType type) {
        if (value instanceof Long) {
            return type.isInteger();
        } else if (value instanceof String) {
            return type.isText();
        }
        return value instanceof BigDecimal
                ? type.isDecimal()
                : type.is(Values.typeOf(value).kind());
    }
}
