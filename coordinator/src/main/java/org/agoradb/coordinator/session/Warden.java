package org.agoradb.coordinator.session;

import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.agoradb.catalog.Catalog;
import org.agoradb.core.access.Grant;
import org.agoradb.core.access.Rights;
import org.agoradb.core.command.Administration;
import org.agoradb.core.command.Change;
import org.agoradb.core.command.Command;
import org.agoradb.core.command.Definition;
import org.agoradb.core.command.Publisher;
import org.agoradb.core.command.Query;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.StridedPlan;
import org.agoradb.core.schema.Definitions;
import org.agoradb.core.schema.FunctionDefinition;
import org.agoradb.core.schema.Relation;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.security.Denials;
import org.agoradb.security.Keepers;
import org.agoradb.security.Roster;
import org.agoradb.security.Safeguards;

/**
 * The home site's own check of a command, which gives a quick and exact answer. The holders check again, and the parties
 * to a definition are the only ones to check that.
 */
public record Warden(
        SiteId self,
        Roster roster,
        Keepers keepers,
        Catalog catalog,
        Supplier<Safeguards> safeguards,
        Denials denials,
        Publisher publisher) {
    Rights rights(String requester) {
        return roster.roll().rights(requester, self);
    }

    /** Whom this site acts for in a table's chores: its owner, whose grants may have been revoked; with no such user, itself. */
    String onBehalfOf(TableDefinition table) {
        String owner = table.access().owner();
        return roster.roll().roles().containsKey(owner) ? owner : self.asRequester();
    }

    /** The command as the user may have it. */
    Command passed(Command command, Definitions definitions) {
        Rights rights = definitions.rights();
        if (command instanceof Query query) {
            return passed(query, definitions);
        } else if (command instanceof Change change && change.source() instanceof Query query) {
            check(query.pushed(), definitions);
        } else if (command instanceof Command.Watch watch) {
            check(watch.plan().all(Scan.class), definitions);
        } else if (command instanceof Command.Stand stand) {
            check(stand.query().standing().orElseThrow().plan().all(Scan.class), definitions);
        } else if (command instanceof Command.Explain explain) {
            return new Command.Explain(explain.mode(), passed(explain.query(), definitions));
        } else if (command instanceof Command.Reshape reshape) {
            definitions.table(reshape.table()).ifPresent(rights::requireOwner);
        } else if (command instanceof Command.Import) {
            rights.requireSuperuser("import a foreign schema");
        } else if (command instanceof Definition.PutFunction put) {
            FunctionDefinition after = put.after();
            return new Definition.PutFunction(
                    put.before(),
                    new FunctionDefinition(
                            after.version(), publisher.examined(after.routine(), put.module()), after.access()),
                    put.module());
        } else if (command instanceof Command.Settle) {
            rights.requireSuperuser("settle a transaction by hand");
        } else if (command instanceof Definition.Regrant regrant) {
            regrant.changes().forEach((before, after) -> checkRegrant(before, after, rights));
        }
        return command;
    }

    /** A materialized view stands in only for those who may read it. */
    private Query passed(Query query, Definitions definitions) {
        check(query.pushed(), definitions);
        return new Query(
                query.columns(),
                query.pushed(),
                query.gathered(),
                () -> query.viaView().get().filter(plan -> mayRun(plan, definitions)),
                query.without(),
                query.unions());
    }

    void administer(Administration statement, Rights rights) {
        if (statement instanceof Administration.DropRoles drop && rights.superuser()) {
            catalog.survey();
            catalog.schemas().stream()
                    .flatMap(schema -> catalog.definitions().relations(schema).stream())
                    .forEach(relation -> requireUnnamed(drop.names(), relation));
        } else if (statement instanceof Administration.GrantOnSchemas regrant) {
            catalog.survey();
            regrant.schemas().stream()
                    .filter(schema -> !catalog.definitions().hasSchema(schema))
                    .findFirst()
                    .ifPresent(schema -> {
                        throw Problem.NO_SUCH_SCHEMA.with(schema);
                    });
        }
        keepers.apply(statement, rights);
    }

    /** A new schema is cleared too, since its site may have stopped between dropping an older one and its grants. */
    <T> T carryOut(Command command, Supplier<T> work) {
        if (command instanceof Definition.Drop drop) {
            return keepers.clearingAfter(drop.schemas(), work);
        } else if (command instanceof Definition.PutFunction put) {
            publisher.publish(put.after().routine(), put.module());
        }
        return command instanceof Definition.CreateSchema create
                ? keepers.clearingAfter(List.of(create.name()), work)
                : work.get();
    }

    private void checkRegrant(Relation before, Relation after, Rights rights) {
        rights.requireOwner(before);
        Set<String> named = before.access().roles().collect(Collectors.toSet());
        after.access()
                .roles()
                .filter(role -> !named.contains(role) && !role.equals(Grant.PUBLIC))
                .forEach(roster.roll()::role);
    }

    private void requireUnnamed(List<String> roles, Relation relation) {
        relation.access()
                .roles()
                .filter(role -> roles.contains(role) && roster.roll().roles().containsKey(role))
                .findFirst()
                .ifPresent(role -> {
                    throw Problem.DEPENDENT_OBJECTS
                            .with("role " + role, relation.name())
                            .hint("agora.grants lists what it owns and has been granted.");
                });
    }

    private boolean mayRun(StridedPlan plan, Definitions definitions) {
        try {
            check(plan, definitions);
            return true;
        } catch (AgoraException denied) {
            return false;
        }
    }

    private void check(StridedPlan plan, Definitions definitions) {
        plan.tasks().forEach(task -> check(task.scans(), definitions));
    }

    private void check(List<Scan> scans, Definitions definitions) {
        for (Scan scan : scans) {
            definitions.table(scan.table()).ifPresent(table -> {
                if (!table.trusts(self)) {
                    throw table.distrust(self);
                }
                definitions
                        .rights()
                        .requireScan(table, scan.columnIds(), scan.lookup().map(Scan.Lookup::index));
            });
        }
    }
}
