package org.agoradb.security;

import com.google.common.collect.Sets;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.agoradb.core.access.Access;
import org.agoradb.core.access.Grant;
import org.agoradb.core.access.Rights;
import org.agoradb.core.command.Administration;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.AccessCodec;
import org.agoradb.proto.RosterEntry;

/** Works out what one user's statement does to the roster. The entries that it gives are still undated. */
final class Amendments {
    /** Every site keeps the whole roster. */
    private static final int MOST_ENTRIES = 100_000;

    private final Roll roll;
    private final Rights rights;
    private final Map<String, RosterEntry> made = new LinkedHashMap<>();

    private Amendments(Roll roll, Rights rights) {
        this.roll = roll;
        this.rights = rights;
    }

    static Collection<RosterEntry> of(Administration statement, Rights rights, Roll roll) {
        Amendments amendments = new Amendments(roll, rights);
        amendments.apply(statement);
        Roll after = roll.with(amendments.made.values());
        boolean administered = after.roles().values().stream().anyMatch(role -> role.getSuperuser() && role.getLogin());
        if (!administered && !(roll.isOpen() && after.isOpen())) {
            throw Problem.BAD_ROLE.with("that would leave no superuser who can log in");
        } else if (after.entries().size()
                > Math.max(MOST_ENTRIES, roll.entries().size())) {
            throw Problem.PAST_LIMIT.with("the roster holds at most " + MOST_ENTRIES + " entries");
        }
        return amendments.made.values();
    }

    /** Leaves a schema with no grants. */
    static RosterEntry cleared(String schema) {
        return RosterEntry.newBuilder()
                .setName(schema)
                .setSchema(RosterEntry.Schema.getDefaultInstance())
                .build();
    }

    private void apply(Administration statement) {
        if (!isOwnPassword(statement)) {
            rights.requireSuperuser("change users, roles, grants on schemas or the federation's members");
        }
        if (statement instanceof Administration.CreateRole create) {
            create(create);
        } else if (statement instanceof Administration.AlterRole alter) {
            put(alter.name(), altered(roll.role(alter.name()), alter.attributes()));
        } else if (statement instanceof Administration.DropRoles drop) {
            drop(drop);
        } else if (statement instanceof Administration.Enrol enrol) {
            enrol(enrol);
        } else if (statement instanceof Administration.GrantOnSchemas regrant) {
            regrant(regrant);
        } else if (statement instanceof Administration.Expel expel) {
            put(RosterEntry.newBuilder()
                    .setName(expel.site().name())
                    .setExpulsion(RosterEntry.Expulsion.getDefaultInstance())
                    .setWithdrawn(!expel.expel()));
        }
    }

    private boolean isOwnPassword(Administration statement) {
        return statement instanceof Administration.AlterRole alter
                && alter.name().equals(rights.user())
                && alter.attributes().login().isEmpty()
                && alter.attributes().superuser().isEmpty();
    }

    /** The first role closes the federation, so whoever creates it must stay in charge. */
    private void create(Administration.CreateRole create) {
        if (create.name().equals(Grant.PUBLIC) || create.name().startsWith(SiteId.CHORES)) {
            throw Problem.BAD_ROLE.with("the role name \"" + create.name() + "\" is reserved");
        } else if (!roll.roles().containsKey(create.name())) {
            put(create.name(), altered(RosterEntry.Role.getDefaultInstance(), create.attributes()));
        } else if (!create.ifNotExists()) {
            throw Problem.DUPLICATE_OBJECT.with("role", create.name());
        }
        if (roll.isOpen()) {
            RosterEntry.Role.Builder founder = create.name().equals(rights.user())
                    ? altered(RosterEntry.Role.getDefaultInstance(), create.attributes())
                    : RosterEntry.Role.newBuilder();
            put(rights.user(), founder.setLogin(true).setSuperuser(true));
        }
    }

    private static RosterEntry.Role.Builder altered(RosterEntry.Role before, Administration.Attributes attributes) {
        RosterEntry.Role.Builder role = before.toBuilder();
        attributes.login().ifPresent(role::setLogin);
        attributes.superuser().ifPresent(role::setSuperuser);
        attributes.password().ifPresent(password -> role.clearPassword());
        attributes
                .password()
                .filter(password -> !password.isEmpty())
                .map(Passwords::hash)
                .ifPresent(role::setPassword);
        return role;
    }

    private void drop(Administration.DropRoles drop) {
        List<String> names = drop.names().stream()
                .filter(name -> !drop.ifExists() || roll.roles().containsKey(name))
                .toList();
        names.forEach(roll::role);
        if (names.contains(rights.user())) {
            throw Problem.BAD_ROLE.with("the current user cannot be dropped");
        }
        roll.schemaGrants()
                .forEach((schema, grants) -> grants.stream()
                        .filter(grant -> names.contains(grant.grantee()))
                        .findFirst()
                        .ifPresent(grant -> {
                            throw Problem.DEPENDENT_OBJECTS.with(
                                    "role " + grant.grantee(), "a grant on schema " + schema);
                        }));
        roll.roles().forEach((name, role) -> {
            if (names.contains(name)) {
                put(RosterEntry.newBuilder()
                        .setName(name)
                        .setRole(RosterEntry.Role.getDefaultInstance())
                        .setWithdrawn(true));
            } else if (!Collections.disjoint(role.getMemberOfList(), names)) {
                put(name, memberOf(role, Sets.difference(Set.copyOf(role.getMemberOfList()), Set.copyOf(names))));
            }
        });
    }

    private void enrol(Administration.Enrol enrol) {
        enrol.roles().forEach(roll::role);
        Set<String> named = Set.copyOf(enrol.roles());
        for (String member : enrol.members()) {
            RosterEntry.Role role = roll.role(member);
            if (enrol.grant()
                    && named.stream().anyMatch(group -> roll.memberships(group).contains(member))) {
                throw Problem.BAD_ROLE.with("role \"" + member + "\" would be a member of itself");
            }
            Set<String> before = Set.copyOf(role.getMemberOfList());
            put(member, memberOf(role, enrol.grant() ? Sets.union(before, named) : Sets.difference(before, named)));
        }
    }

    private static RosterEntry.Role.Builder memberOf(RosterEntry.Role role, Set<String> groups) {
        return role.toBuilder().clearMemberOf().addAllMemberOf(new TreeSet<>(groups));
    }

    private void regrant(Administration.GrantOnSchemas regrant) {
        regrant.grants().stream()
                .map(Grant::grantee)
                .filter(name -> !name.equals(Grant.PUBLIC))
                .forEach(roll::role);
        for (String schema : regrant.schemas()) {
            Access before = Access.UNOWNED.granting(roll.schemaGrants().getOrDefault(schema, List.of()));
            RosterEntry.Builder entry = cleared(schema).toBuilder();
            (regrant.grant() ? before.granting(regrant.grants()) : before.revoking(regrant.grants()))
                    .grants()
                    .forEach(grant -> entry.getSchemaBuilder().addGrants(AccessCodec.encode(grant)));
            put(entry);
        }
    }

    private void put(String name, RosterEntry.Role.Builder role) {
        put(RosterEntry.newBuilder().setName(name).setRole(role));
    }

    private void put(RosterEntry.Builder entry) {
        made.put(Roll.key(entry.build()), entry.build());
    }
}
