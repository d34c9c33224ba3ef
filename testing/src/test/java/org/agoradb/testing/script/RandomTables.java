package org.agoradb.testing.script;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Small tables of one shape, with few distinct values and many NULLs, so that rows match and edges are met. */
record RandomTables(Random random) {
    static final List<String> NAMES = List.of("r", "s", "t");

    enum Kind {
        NUMBER,
        TEXT,
        DATE
    }

    record Field(String name, String type, Kind kind, List<String> values) {
        String draw(Random random) {
            return values.get(random.nextInt(values.size()));
        }
    }

    /** Each one's values are in ascending order. */
    static final List<Field> FIELDS = List.of(
            new Field("a", "INTEGER", Kind.NUMBER, List.of("-2", "-1", "0", "1", "2", "3", "4", "7")),
            new Field("b", "BIGINT", Kind.NUMBER, List.of("-1", "0", "1", "2", "3", "5")),
            new Field(
                    "c", "DECIMAL(6,2)", Kind.NUMBER, List.of("-1.00", "0.00", "0.50", "1.00", "2.00", "2.25", "7.00")),
            new Field("d", "VARCHAR(4)", Kind.TEXT, List.of("''", "'A'", "'a'", "'a '", "'ab'", "'b'", "'é'")),
            new Field(
                    "e",
                    "DATE",
                    Kind.DATE,
                    List.of("DATE '1969-12-31'", "DATE '2024-02-28'", "DATE '2024-02-29'", "DATE '2025-01-01'")));

    static String create(String table) {
        return FIELDS.stream()
                .map(field -> field.name() + " " + field.type())
                .collect(joining(", ", "CREATE TABLE " + table + " (", ")"));
    }

    /** Tables are often cut by the same column, so that joins can run beside the data. */
    String placement() {
        Field key = FIELDS.get(random.nextBoolean() ? 0 : random.nextInt(FIELDS.size()));
        List<String> sites = new ArrayList<>(List.of("site1", "site2", "site3"));
        Collections.shuffle(sites, random);
        String at = random.nextBoolean() ? "" : " AT (" + sites.get(0) + ", " + sites.get(1) + ")";
        int split = random.nextInt(key.values().size() - 2);
        return switch (random.nextInt(6)) {
            case 0 -> " AT " + sites.get(0);
            case 1, 2 ->
                " FRAGMENT BY RANGE (%s) SPLIT AT (%s, %s)%s"
                        .formatted(
                                key.name(),
                                key.values().get(split),
                                key.values().get(split + 2),
                                at);
            default ->
                " FRAGMENT BY HASH (%s) INTO %d%s"
                        .formatted(key.name(), random.nextBoolean() ? 3 : 2 + random.nextInt(4), at);
        };
    }

    /** Sizes vary widely, so that the planner makes different choices. */
    String[] fill(String table) {
        int count = List.of(0, 2, 8, 8, 20, 20, 40, 60).get(random.nextInt(8));
        if (count == 0) {
            return new String[0];
        }
        String rows = Stream.generate(this::row).limit(count).collect(joining(", "));
        return new String[] {"INSERT INTO " + table + " VALUES " + rows, "ANALYZE " + table};
    }

    private String row() {
        return FIELDS.stream()
                .map(field -> random.nextInt(6) == 0 ? "NULL" : field.draw(random))
                .collect(joining(", ", "(", ")"));
    }
}
