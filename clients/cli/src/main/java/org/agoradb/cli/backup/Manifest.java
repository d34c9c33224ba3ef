package org.agoradb.cli.backup;

import java.util.List;
import org.agoradb.core.id.Words;

/**
 * The contents of {@code manifest.json}.
 *
 * @param sites those that were up
 * @param items in the order in which they can be made
 */
record Manifest(int format, String taken, List<String> sites, List<Item> items) {
    static final int FORMAT = 1;

    /** A row of {@code agora.definitions}, with a table's parts. */
    record Item(
            String kind,
            String schema,
            String name,
            String sql,
            List<String> sites,
            List<String> restrictedTo,
            List<Part> parts) {
        boolean holdsRows() {
            return kind.equals("table");
        }

        boolean isObject() {
            return !kind.equals("role") && !kind.equals("grant") && !kind.equals("setting");
        }

        long countRows() {
            return parts.stream().mapToLong(Part::rows).sum();
        }

        String quotedName() {
            return Words.quoted(schema) + (kind.equals("schema") ? "" : "." + Words.quoted(name));
        }

        Item with(List<Part> written) {
            return new Item(kind, schema, name, sql, sites, restrictedTo, written);
        }
    }

    record Part(String file, long rows) {}

    String summary() {
        long tables = items.stream().filter(Item::holdsRows).count();
        long rows = items.stream().mapToLong(Item::countRows).sum();
        return rows + (rows == 1 ? " row of " : " rows of ") + tables + (tables == 1 ? " table" : " tables");
    }
}
