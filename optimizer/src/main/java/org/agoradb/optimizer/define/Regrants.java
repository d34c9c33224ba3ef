package org.agoradb.optimizer.define;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.agoradb.core.access.Access;
import org.agoradb.core.access.Grant;
import org.agoradb.core.access.TrustClass;
import org.agoradb.core.command.Command;
import org.agoradb.core.command.Definition;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.schema.FunctionDefinition;
import org.agoradb.core.schema.Placement;
import org.agoradb.core.schema.Relation;
import org.agoradb.core.schema.SystemTable;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.schema.ViewDefinition;
import org.agoradb.optimizer.Context;
import org.agoradb.optimizer.bind.Binding;
import org.agoradb.optimizer.bind.Relations;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.syntax.Ddl;
import org.agoradb.optimizer.syntax.Expr;

/** Makes the commands that change who may use a table or view. */
record Regrants(Context context, Binding binding) {
    Command of(Ddl.Regrant statement) {
        Map<Relation, Relation> changes = new LinkedHashMap<>();
        for (Relation relation : subjects(statement)) {
            List<Grant> grants = grants(statement, relation);
            Access access = relation.access();
            changes.put(
                    relation, with(relation, statement.grant() ? access.granting(grants) : access.revoking(grants)));
        }
        return changes.isEmpty() ? new Command.Nothing() : new Definition.Regrant(changes);
    }

    Command transfer(Relation relation, String owner) {
        return new Definition.Regrant(
                Map.of(relation, with(relation, relation.access().ownedBy(owner))));
    }

    Command restrict(TableDefinition table, List<Expr.Name> sites) {
        Placement placement = new Placements(context, binding).restricted(table, sites);
        return new Definition.Regrant(
                Map.of(table, table.with(placement).with(table.access().trusting(Optional.empty()))));
    }

    /** A table that is made from the rows of others starts in the narrowest of their trust classes. */
    TableDefinition inClassOf(Operator rows, TableDefinition made) {
        List<TableDefinition> sources = rows.all(Scan.class).stream()
                .map(scan -> binding.definitions().table(scan.table()).orElseThrow())
                .filter(source -> source.access().trust().isPresent())
                .toList();
        if (sources.isEmpty()) {
            return made;
        }
        TableDefinition narrowest = sources.stream()
                .filter(source -> sources.stream()
                        .allMatch(other -> other.placement()
                                .permitted()
                                .containsAll(source.placement().permitted())))
                .findFirst()
                .orElseThrow(() -> Problem.NOT_SUPPORTED
                        .with("making a table from trust classes of which none lies within the others")
                        .hint("Create it, restrict it to a class, and then insert the rows."));
        return made.with(made.placement().restrictedTo(narrowest.placement().permitted()))
                .with(made.access().trusting(narrowest.access().trust()));
    }

    Command entrust(TableDefinition table, Expr.Name name) {
        Map<String, Set<SiteId>> classes = binding.definitions().trustClasses();
        Set<SiteId> members = classes.get(name.last());
        if (members == null) {
            throw name.place()
                    .mark(Problem.NO_SUCH_OBJECT
                            .with("trust class", name)
                            .hint("The [trust] section of site.toml at " + context.home() + " has "
                                    + new TreeSet<>(classes.keySet()) + "."));
        } else if (table.placement().fragments().stream()
                        .noneMatch(fragment -> fragment.owner().equals(context.home()))
                && table.access()
                        .trust()
                        .filter(trust -> trust.site().equals(context.home()))
                        .isEmpty()) {
            throw Problem.CANNOT_RESHAPE
                    .with("site " + context.home() + " owns no fragment of \""
                            + table.name().name() + "\"")
                    .hint("Connect to a site that does.");
        }
        Placements placements = new Placements(context, binding);
        placements.refuseMaterializations(table, view -> view.access().trust().isEmpty());
        Access access = table.access().trusting(Optional.of(new TrustClass(context.home(), name.last())));
        return new Definition.Regrant(
                Map.of(table, table.with(placements.confined(table, members)).with(access)));
    }

    private List<Relation> subjects(Ddl.Regrant statement) {
        List<Relation> relations = new ArrayList<>();
        for (Expr.Name name : statement.names()) {
            if (!statement.ofSchemas()) {
                relations.add(binding.relation(name));
            } else if (binding.definitions().hasSchema(name.last())) {
                binding.definitions().relations(name.last()).stream()
                        .filter(relation -> !(relation instanceof FunctionDefinition))
                        .forEach(relations::add);
            } else {
                throw name.place().mark(Problem.NO_SUCH_SCHEMA.with(name));
            }
        }
        return relations;
    }

    private static List<Grant> grants(Ddl.Regrant statement, Relation relation) {
        List<Grant> grants = new ArrayList<>();
        for (Ddl.Permit permit : statement.permits()) {
            List<Integer> columns = permit.columns().isEmpty()
                    ? List.of(Grant.WHOLE)
                    : Lists.map(permit.columns(), name -> column(relation, name));
            statement
                    .grantees()
                    .forEach(grantee ->
                            columns.forEach(column -> grants.add(new Grant(grantee, permit.privilege(), column))));
        }
        return grants;
    }

    private static int column(Relation relation, Expr.Name name) {
        if (relation instanceof TableDefinition table) {
            return Relations.column(table, name).id();
        }
        throw Problem.NOT_SUPPORTED.with("a grant on a view's column").hint("Grant it on the table's column.");
    }

    private static Relation with(Relation relation, Access access) {
        if (relation instanceof SystemTable) {
            throw Problem.NOT_SUPPORTED.with("a grant on a system table");
        } else if (relation instanceof FunctionDefinition function) {
            return function.with(access);
        }
        return relation instanceof TableDefinition table
                ? table.with(access)
                : ((ViewDefinition) relation).with(access);
    }
}
