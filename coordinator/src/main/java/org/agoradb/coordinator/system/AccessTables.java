package org.agoradb.coordinator.system;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.agoradb.catalog.Catalog;
import org.agoradb.core.access.Grant;
import org.agoradb.core.access.Privilege;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.Words;
import org.agoradb.core.schema.FunctionDefinition;
import org.agoradb.core.schema.Relation;
import org.agoradb.core.schema.SystemTable;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.unparse.Recipe;
import org.agoradb.proto.RosterEntry;
import org.agoradb.security.Roll;
import org.agoradb.security.Roster;

/** The tables that show who may do what. */
public final class AccessTables {
    private AccessTables() {}

    /** One grant, or an ownership, with names for its object. Those that do not apply are empty. */
    private record Permit(String grantee, String privilege, String schema, String relation, String column) {}

    public static List<SystemTable> of(Roster roster, Catalog catalog) {
        return List.of(
                new Columns<Map.Entry<String, RosterEntry.Role>>()
                        .text("role_name", Map.Entry::getKey)
                        .add("login", SqlType.BOOLEAN, role -> role.getValue().getLogin())
                        .add(
                                "superuser",
                                SqlType.BOOLEAN,
                                role -> role.getValue().getSuperuser())
                        .add(
                                "has_password",
                                SqlType.BOOLEAN,
                                role -> role.getValue().hasPassword())
                        .text(
                                "member_of",
                                role -> String.join(", ", role.getValue().getMemberOfList()))
                        .table("roles", () -> roster.roll().roles().entrySet()),
                new Columns<Permit>()
                        .text("grantee", Permit::grantee)
                        .text("privilege", Permit::privilege)
                        .text("table_schema", Permit::schema)
                        .text("table_name", Permit::relation)
                        .text("column_name", Permit::column)
                        .table("grants", () -> permits(roster.roll(), catalog)),
                new Columns<SiteId>()
                        .text("site", site -> site)
                        .table("expulsions", () -> roster.roll().expelled()));
    }

    /** The statements that make the roles, without their passwords, and then everything's owner and grants. */
    static List<Recipe.Step> recipe(Roll roll, Catalog catalog) {
        List<Recipe.Step> steps = new ArrayList<>();
        roll.roles()
                .forEach((name, role) -> steps.add(Recipe.Step.plain(
                        "role",
                        new QualifiedName(name, name),
                        "CREATE " + (role.getLogin() ? "USER" : "ROLE") + " IF NOT EXISTS " + Words.quoted(name)
                                + (role.getSuperuser() ? " SUPERUSER" : ""))));
        roll.roles()
                .forEach((name, role) -> role.getMemberOfList()
                        .forEach(group -> steps.add(Recipe.Step.plain(
                                "role",
                                new QualifiedName(name, name),
                                "GRANT " + Words.quoted(group) + " TO " + Words.quoted(name)))));
        List<Permit> permits = new ArrayList<>(permits(roll, catalog));
        // A new federation has this one already.
        if (!permits.remove(new Permit(Grant.PUBLIC, Privilege.USAGE.name(), "public", "", ""))) {
            steps.add(Recipe.Step.plain(
                    "grant", new QualifiedName("public", "public"), "REVOKE USAGE ON SCHEMA public FROM public"));
        }
        // So has a new function.
        FunctionTables.all(catalog)
                .filter(function -> !permits.remove(new Permit(
                        Grant.PUBLIC,
                        Privilege.EXECUTE.name(),
                        function.name().schema(),
                        function.name().name(),
                        "")))
                .map(function -> function.routine().name())
                .forEach(name -> steps.add(Recipe.Step.plain(
                        "grant", name, "REVOKE EXECUTE ON FUNCTION " + name.quoted() + " FROM public")));
        permits.forEach(permit -> steps.add(Recipe.Step.plain(
                "grant",
                new QualifiedName(permit.schema, permit.relation.isEmpty() ? permit.schema : permit.relation),
                sql(permit))));
        return steps;
    }

    private static String sql(Permit permit) {
        String grantee = Words.quoted(permit.grantee);
        if (permit.relation.isEmpty()) {
            return "GRANT " + permit.privilege + " ON SCHEMA " + Words.quoted(permit.schema) + " TO " + grantee;
        }
        boolean function = permit.privilege.equals(Privilege.EXECUTE.name())
                || (permit.privilege.equals("OWNER") && FunctionDefinition.isEntry(permit.relation));
        String name = (function ? "FUNCTION " : "") + Words.quoted(permit.schema) + "."
                + Words.quoted(function ? FunctionDefinition.functionOf(permit.relation) : permit.relation);
        return permit.privilege.equals("OWNER")
                ? (function ? "ALTER " : "ALTER TABLE ") + name + " OWNER TO " + grantee
                : "GRANT " + permit.privilege
                        + (permit.column.isEmpty() ? "" : " (" + Words.quoted(permit.column) + ")") + " ON " + name
                        + " TO " + grantee;
    }

    private static List<Permit> permits(Roll roll, Catalog catalog) {
        catalog.survey();
        List<Permit> permits = new ArrayList<>();
        roll.schemaGrants()
                .forEach((schema, grants) -> grants.forEach(grant -> permits.add(
                        new Permit(grant.grantee(), grant.privilege().name(), schema, "", ""))));
        for (String schema : catalog.schemas()) {
            for (Relation relation : catalog.definitions().relations(schema)) {
                String name = relation.name().name();
                if (roll.roles().containsKey(relation.access().owner())) {
                    permits.add(new Permit(relation.access().owner(), "OWNER", schema, name, ""));
                }
                for (Grant grant : relation.access().grants()) {
                    String column = grant.column() == Grant.WHOLE
                            ? ""
                            : ((TableDefinition) relation)
                                    .column(grant.column())
                                    .name();
                    permits.add(new Permit(grant.grantee(), grant.privilege().name(), schema, name, column));
                }
            }
        }
        return permits;
    }
}
