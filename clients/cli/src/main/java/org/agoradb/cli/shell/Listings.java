package org.agoradb.cli.shell;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.agoradb.core.error.Problem;
import org.agoradb.core.error.Spelling;
import org.agoradb.core.id.Words;

/** What {@code \d} and its kin show. */
final class Listings {
    /** With no schema named, a pattern is for the schemas that users made. */
    private static final String MATCHES =
            "table_name LIKE ? AND CASE ? WHEN '' THEN table_schema NOT IN ('agora', 'information_schema') ELSE table_schema LIKE ? END";

    private static final String OF_TABLE = " WHERE table_schema = ? AND table_name = ? ";

    private static final String COLUMNS = """
            SELECT column_name AS "column",
              CASE WHEN character_maximum_length > 0 THEN data_type || '(' || character_maximum_length || ')'
                WHEN data_type = 'numeric' AND numeric_precision > 0 THEN 'numeric(' || numeric_precision || ',' || numeric_scale || ')'
                WHEN data_type LIKE 'time%' AND datetime_precision < 6 THEN replace(data_type, ' with', '(' || datetime_precision || ') with')
                ELSE data_type END AS type,
              CASE is_nullable WHEN 'NO' THEN 'not null' ELSE '' END AS nullable,
              coalesce(column_default, 'generated ' || lower(identity_generation) || ' as identity', '') AS "default"
            FROM information_schema.columns""" + OF_TABLE + "ORDER BY ordinal_position";

    private static final String INDEXES =
            """
            SELECT index_name || CASE kind WHEN 'primary' THEN ' PRIMARY KEY' WHEN 'unique' THEN ' UNIQUE' ELSE '' END
              || ' (' || string_agg(column_name, ', ' ORDER BY ordinal_position) || ')'
            FROM agora.indexes""" + OF_TABLE + "GROUP BY index_name, kind ORDER BY kind <> 'primary', index_name";

    private static final String CHECKS = """
            SELECT constraint_name || ' CHECK (' || check_clause || ')'
            FROM information_schema.table_constraints JOIN information_schema.check_constraints USING (constraint_schema, constraint_name)""" + OF_TABLE + "ORDER BY 1";

    private static final String FRAGMENTS = """
            SELECT fragment_id || ': ' || role || ' at ' || site || coalesce(', ' || row_count || CASE row_count WHEN 1 THEN ' row' ELSE ' rows' END, '')
              || coalesce(', from ' || lower_bound, '') || coalesce(', below ' || upper_bound, '')
            FROM agora.fragments""" + OF_TABLE + "ORDER BY fragment_id, role DESC, site";

    private final Catalog catalog;
    private final Printer printer;
    private final Screen screen;

    Listings(Catalog catalog, Printer printer, Screen screen) {
        this.catalog = catalog;
        this.printer = printer;
        this.screen = screen;
    }

    /** @param kind {@code table}, {@code view}, or empty for both */
    void relations(String typed, String kind) throws IOException, SQLException {
        NamePattern pattern = NamePattern.of(typed);
        printer.query("""
                SELECT table_schema AS schema, table_name AS name, lower(replace(table_type, 'BASE ', '')) AS type,
                  fragments, row_count AS "rows", sites
                FROM information_schema.tables LEFT JOIN (
                  SELECT table_schema, table_name, count(*) AS fragments, sum(row_count) AS row_count, string_agg(DISTINCT site, ', ' ORDER BY site) AS sites
                  FROM agora.fragments WHERE role = 'owner' GROUP BY 1, 2) AS held USING (table_schema, table_name)
                WHERE lower(table_type) LIKE ? AND %s ORDER BY 1, 2""".formatted(MATCHES), "%" + kind, pattern.name(), pattern.schema(), pattern.schema());
    }

    void sites() throws IOException, SQLException {
        printer.query("""
                SELECT site, address, state, load, coalesce(owned, 0) AS fragments, coalesce(copies, 0) AS copies, coalesce(bytes, 0) AS bytes
                FROM agora.sites LEFT JOIN (
                  SELECT site, count(*) FILTER (WHERE role = 'owner') AS owned, count(*) FILTER (WHERE role = 'copy') AS copies, sum(bytes) AS bytes
                  FROM agora.fragments GROUP BY site) AS held USING (site)
                ORDER BY site""");
    }

    void describe(String typed) throws IOException, SQLException {
        if (typed.isEmpty()) {
            relations("", "");
            return;
        }
        NamePattern pattern = NamePattern.of(typed);
        List<List<String>> found = catalog.rows(
                "SELECT table_schema, table_name, initcap(replace(table_type, 'BASE ', '')) FROM information_schema.tables WHERE "
                        + MATCHES + " ORDER BY 1, 2",
                pattern.name(),
                pattern.schema(),
                pattern.schema());
        if (found.isEmpty()) {
            throw Problem.NO_SUCH_TABLE
                    .with(typed)
                    .hint(Spelling.suggestion(
                            typed,
                            catalog.values(
                                    "SELECT table_name FROM information_schema.tables WHERE table_schema = ?",
                                    catalog.schema())));
        }
        for (List<String> table : found) {
            if (!screen.isInterrupted()) {
                describe(table.get(0), table.get(1), table.get(2));
            }
        }
    }

    private void describe(String schema, String name, String kind) throws IOException, SQLException {
        screen.say(kind + " " + TextTable.visible(Words.quoted(schema) + "." + Words.quoted(name)));
        printer.query(COLUMNS, schema, name);
        section("Indexes", catalog.values(INDEXES, schema, name));
        section("Checks", catalog.values(CHECKS, schema, name));
        section("Fragments", catalog.values(FRAGMENTS, schema, name));
        section(
                "Definition",
                catalog.values(
                        "SELECT view_definition FROM information_schema.views" + OF_TABLE + "AND view_definition <> ''",
                        schema,
                        name));
    }

    private void section(String title, List<String> lines) {
        if (!lines.isEmpty()) {
            screen.say(lines.stream().map(TextTable::visible).collect(joining("\n  ", title + ":\n  ", "")));
        }
    }
}
