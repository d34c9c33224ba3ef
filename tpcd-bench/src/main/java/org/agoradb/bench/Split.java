package org.agoradb.bench;

import com.google.common.math.Quantiles;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Where Agora's time went and what it shipped, as the home site recorded them in {@code agora.queries}. */
final class Split {
    private static final List<String> FIGURES =
            List.of("planning_ms", "auction_ms", "execution_ms", "exchange_ms", "bytes_shipped");

    /** The site keeps only the start of a long statement. This much tells the queries apart. */
    private static final int TELLING_CHARACTERS = 900;

    private Split() {}

    /** The medians of each query's latest {@code runs}. */
    static Sheet read(Series agora, int runs) throws SQLException {
        List<String> header = new ArrayList<>(List.of("query"));
        header.addAll(FIGURES);
        Sheet sheet = new Sheet("Where Agora's time goes, and what it ships: medians", header);
        double[] total = new double[FIGURES.size()];
        try (Connection connection = agora.engine().connect();
                PreparedStatement latest = connection.prepareStatement(
                        """
                        SELECT %s FROM agora.queries
                        WHERE state = 'finished' AND left(statement, %d) = left(?, %<d)
                        ORDER BY started_at DESC LIMIT %d""".formatted(String.join(", ", FIGURES), TELLING_CHARACTERS, runs))) {
            for (Trial trial : agora.answered()) {
                latest.setString(1, trial.sql());
                List<double[]> records = records(latest);
                double[] medians = new double[total.length];
                for (int figure = 0; figure < total.length; figure++) {
                    medians[figure] = median(records, figure);
                    total[figure] += medians[figure];
                }
                sheet.add(row(trial.query().name(), medians));
            }
        }
        sheet.add(row("total", total));
        return sheet;
    }

    private static List<double[]> records(PreparedStatement latest) throws SQLException {
        List<double[]> records = new ArrayList<>();
        try (ResultSet rows = latest.executeQuery()) {
            while (rows.next()) {
                double[] figures = new double[FIGURES.size()];
                for (int figure = 0; figure < figures.length; figure++) {
                    figures[figure] = rows.getDouble(figure + 1);
                }
                records.add(figures);
            }
        }
        return records;
    }

    private static double median(List<double[]> records, int figure) {
        double[] values = records.stream().mapToDouble(record -> record[figure]).toArray();
        return values.length == 0 ? Double.NaN : Quantiles.median().compute(values);
    }

    private static List<String> row(String name, double[] figures) {
        List<String> cells = new ArrayList<>(List.of(name));
        for (int figure = 0; figure < figures.length; figure++) {
            cells.add(Sheet.fixed(figures[figure], FIGURES.get(figure).endsWith("_ms") ? 1 : 0));
        }
        return cells;
    }
}
