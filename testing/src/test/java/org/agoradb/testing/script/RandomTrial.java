package org.agoradb.testing.script;

import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import org.agoradb.testing.Client;

/** Asks random queries over random tables of a federation, and of a reference that holds each table in one piece. */
record RandomTrial(ShuffledMarket market, Client reference) {
    private static final int DATABASES = Integer.getInteger("databases", 8);
    private static final int QUERIES = 40;

    List<String> differences(long seed) throws SQLException {
        List<String> differences = new ArrayList<>();
        Random random = new Random(seed);
        for (int i = 0; i < DATABASES; i++) {
            try (Client client = market.connect(random)) {
                try {
                    compare(client, random, differences);
                } finally {
                    client.run("DROP SCHEMA IF EXISTS trial CASCADE");
                    reference.run("DROP SCHEMA IF EXISTS trial CASCADE");
                }
            }
        }
        differences.sort(comparing(String::length));
        return differences;
    }

    private void compare(Client client, Random random, List<String> differences) throws SQLException {
        RandomTables tables = new RandomTables(random);
        client.run("CREATE SCHEMA trial", "SET search_path = trial");
        reference.run("CREATE SCHEMA trial", "SET search_path = trial");
        List<String> placements = new ArrayList<>();
        for (String table : RandomTables.NAMES) {
            String placement = tables.placement();
            placements.add(table + placement);
            String[] fill = tables.fill(table);
            client.run(RandomTables.create(table) + placement);
            client.run(fill);
            reference.run(RandomTables.create(table));
            reference.run(fill);
        }
        RandomQueries queries = new RandomQueries(random);
        int answered = 0;
        for (int i = 0; i < QUERIES; i++) {
            RandomQueries.Query query = queries.next();
            List<String> expected = answer(reference, query);
            List<String> actual = answer(client, query);
            answered += expected.isEmpty() ? 0 : 1;
            if (!actual.equals(expected) || actual.toString().startsWith("[ERROR")) {
                differences.add("%n%s%n  with %s%n  expected %.300s%n  but got  %.300s"
                        .formatted(query.sql(), placements, expected, actual));
            }
        }
        assertThat(answered).as("queries with rows").isPositive();
    }

    static List<String> answer(Client client, RandomQueries.Query query) {
        List<String> rows = new ArrayList<>();
        try (Statement statement = client.connection().createStatement();
                ResultSet result = statement.executeQuery(query.sql())) {
            while (result.next()) {
                StringJoiner row = new StringJoiner("|");
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(text(result.getObject(column)));
                }
                rows.add(row.toString());
            }
        } catch (SQLException e) {
            return List.of("ERROR " + e.getSQLState() + " " + e.getMessage());
        }
        return query.ordered() ? rows : rows.stream().sorted().toList();
    }

    private static String text(Object value) {
        return value instanceof Number
                ? new BigDecimal(value.toString())
                        .setScale(5, RoundingMode.HALF_UP)
                        .stripTrailingZeros()
                        .toPlainString()
                : String.valueOf(value);
    }
}
