package org.agoradb.optimizer.define;

import com.google.common.collect.Sets;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.agoradb.core.access.TrustClass;
import org.agoradb.core.command.Command;
import org.agoradb.core.command.Definition;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.schema.Materialization;
import org.agoradb.core.schema.Placement;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.optimizer.bind.Binding;
import org.agoradb.optimizer.bind.Relations;
import org.agoradb.optimizer.plan.Planner;

/** Makes the commands that fill a materialized view, for the first time or again. */
record MaterializedViews(Binding binding, Planner planner) {

    /** {@code table} has the query's columns and the view's place. */
    Command create(TableDefinition table, Materialization materialization) {
        TableDefinition view = table.with(materialization);
        Operator rows = new Relations(binding).query(view);
        if (rows.all(Scan.class).isEmpty()) {
            throw Problem.BAD_DEFINITION
                    .with("a materialized view must read a table")
                    .hint("Use CREATE TABLE AS.");
        }
        return new Definition.Materialize(view, restricted(view, rows), planner.source(rows, view), Optional.empty());
    }

    Command refresh(TableDefinition view) {
        Operator rows = new Relations(binding).query(view);
        Scan old = new Relations(binding).scan(view, true);
        List<Column> address =
                old.columns().subList(view.columns().size(), old.columns().size());
        return new Definition.Materialize(
                view,
                restricted(view, rows),
                planner.source(rows, view),
                Optional.of(planner.query(Project.keeping(old, List.copyOf(address)))));
    }

    /** The view holds its tables' rows in another form, so it may be only where they may. */
    TableDefinition restricted(TableDefinition view, Operator rows) {
        Set<SiteId> permitted = view.placement().permitted();
        Optional<TrustClass> trust = view.access().trust();
        for (Scan scan : rows.all(Scan.class)) {
            TableDefinition table = binding.definitions().table(scan.table()).orElseThrow();
            Placement source = table.placement();
            trust = trust.or(table.access()::trust);

            permitted = permitted.isEmpty() ? source.permitted() : Set.copyOf(Sets.filter(permitted, source::permits));
        }
        return view.with(view.placement().restrictedTo(permitted))
                .with(view.access().trusting(trust));
    }
}
