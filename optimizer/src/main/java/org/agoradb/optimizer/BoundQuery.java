package org.agoradb.optimizer;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.bind.Binding;
import org.agoradb.optimizer.bind.Coercion;
import org.agoradb.optimizer.bind.QueryBinder;
import org.agoradb.optimizer.bind.Scope;
import org.agoradb.optimizer.syntax.Selection;

/** A client's query, with the names and types that the client is told. */
record BoundQuery(Operator plan, List<Column> columns) {
    static BoundQuery of(Selection selection, Binding binding) {
        List<SqlType> types = new ArrayList<>();
        Operator plan = new QueryBinder(binding).typed(selection, Scope.root(), (position, value) -> {
            Expression settled = Coercion.settled(value);
            types.add(settled.type());
            return Coercion.padded(settled);
        });
        return new BoundQuery(
                plan,
                Streams.zip(
                                plan.columns().stream(),
                                types.stream(),
                                (column, type) -> new Column(column.id(), column.name(), type))
                        .toList());
    }
}
