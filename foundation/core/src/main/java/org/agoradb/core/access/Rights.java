package org.agoradb.core.access;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.schema.ColumnDefinition;
import org.agoradb.core.schema.Relation;
import org.agoradb.core.schema.TableDefinition;

/**
 * What one user may do. Each check throws {@code 42501} if it fails.
 *
 * @param roles the user, {@link Grant#PUBLIC}, and every role that it belongs to, directly or not
 * @param schemas the privileges that those have on each schema
 */
public record Rights(String user, boolean superuser, Set<String> roles, Map<String, Set<Privilege>> schemas) {
    public static Rights unlimited(String user) {
        return new Rights(user, true, Set.of(), Map.of());
    }

    public void requireSuperuser(String deed) {
        if (!superuser) {
            throw Problem.DENIED.with("only a superuser may " + deed);
        }
    }

    public boolean actsAs(String role) {
        return superuser || roles.contains(role);
    }

    public void requireOwner(Relation relation) {
        if (!actsAs(relation.access().owner())) {
            throw Problem.DENIED.with(quoted(user) + " does not own " + relation.name());
        }
    }

    public void requireOnSchema(Privilege privilege, String schema) {
        if (!superuser && !schemas.getOrDefault(schema, Set.of()).contains(privilege)) {
            throw lacking(privilege, "schema " + quoted(schema));
        }
    }

    /** One of some privileges, on the whole or on any column. */
    public void requireAny(Relation relation, Privilege... privileges) {
        requireOnSchema(Privilege.USAGE, relation.name().schema());
        if (!hasAny(relation, List.of(privileges))) {
            throw lacking(privileges[0], relation.name().toString());
        }
    }

    /** Whether it has any privilege at all on a table. */
    public boolean mayUse(Relation relation) {
        return has(relation, grant -> true);
    }

    /** A privilege on each of some columns, by id; with none, on any. */
    public void require(Privilege privilege, TableDefinition table, Collection<Integer> columns) {
        requireAny(table, privilege);
        if (has(table, grant -> grant.privilege() == privilege && grant.column() == Grant.WHOLE)) {
            return;
        }
        for (ColumnDefinition column : table.columns()) {
            if (columns.contains(column.id())
                    && !has(table, grant -> grant.privilege() == privilege && grant.column() == column.id())) {
                throw lacking(privilege, "column " + quoted(column.name()) + " of " + table.name());
            }
        }
    }

    /**
     * A scan for rows to change reads them whole, since an update stores a new row. What the statement itself reads of
     * them is checked where it is bound.
     */
    public void requireScan(TableDefinition table, Collection<Integer> columns, Optional<Integer> index) {
        if (superuser) {
            return;
        } else if (columns.contains(Scan.ROW_ID)) {
            requireAny(table, Privilege.UPDATE, Privilege.DELETE);
            return;
        }
        List<Integer> read = new ArrayList<>(columns);
        table.indexes().stream()
                .filter(each -> index.equals(Optional.of(each.id())))
                .forEach(used -> read.addAll(used.columns()));
        require(Privilege.SELECT, table, read);
    }

    private boolean hasAny(Relation relation, List<Privilege> privileges) {
        return has(relation, grant -> privileges.contains(grant.privilege()));
    }

    private boolean has(Relation relation, Predicate<Grant> sufficient) {
        return actsAs(relation.access().owner())
                || relation.access().grants().stream()
                        .anyMatch(grant -> roles.contains(grant.grantee()) && sufficient.test(grant));
    }

    private AgoraException lacking(Privilege privilege, String object) {
        return Problem.DENIED.with(quoted(user) + " has no " + privilege + " on " + object);
    }

    private static String quoted(String name) {
        return '"' + name + '"';
    }
}
