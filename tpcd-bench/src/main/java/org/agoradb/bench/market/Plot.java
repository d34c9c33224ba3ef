package org.agoradb.bench.market;

import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Draws the phases of the trading benchmark: a query's delay above, and its bytes below. */
record Plot(List<Trading.Phase> phases) {
    private static final int LEFT = 50;
    private static final int WIDTH = 640;
    private static final int PANEL = 110;
    private static final int GAP = 45;

    String svg() {
        List<Trading.Second> seconds =
                phases.stream().flatMap(phase -> phase.seconds().stream()).toList();
        int bottom = 2 * (GAP + PANEL);
        StringBuilder svg = new StringBuilder(format(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>%n"
                        + "<rect width='100%%' height='100%%' fill='white'/>%n",
                LEFT + WIDTH + 20, bottom + 25));
        int start = 0;
        for (Trading.Phase phase : phases) {
            double x = x(start, seconds.size());
            svg.append(format("<path d='M%.1f 5V%d' stroke='#ccc'/>%n", x, bottom))
                    .append(text(x + 5, 16, phase.name()))
                    .append(text(x - 5, bottom + 16, start + " s"));
            start += phase.seconds().size();
        }
        return svg.append(panel(
                        GAP,
                        "median ms a query",
                        seconds.stream().map(Trading.Second::millis).toList()))
                .append(panel(
                        2 * GAP + PANEL,
                        "kB on the links, for each query",
                        seconds.stream().map(Trading.Second::kilobytes).toList()))
                .append("</svg>\n")
                .toString();
    }

    private static String panel(int top, String title, List<Double> values) {
        double most = Math.ceil(Collections.max(values));
        String points = IntStream.range(0, values.size())
                .mapToObj(i -> format("%.1f,%.1f", x(i + 0.5, values.size()), top + PANEL * (1 - values.get(i) / most)))
                .collect(joining(" "));
        return text(LEFT + 5, top - 6, title)
                + text(15, top + 5, format("%.0f", most))
                + text(15, top + PANEL, "0")
                + format("<path d='M%d %dh%d' stroke='#888'/>%n", LEFT, top + PANEL, WIDTH)
                + format("<polyline points='%s' fill='none' stroke='#1f5fa8' stroke-width='2'/>%n", points);
    }

    private static double x(double second, int seconds) {
        return LEFT + WIDTH * second / seconds;
    }

    private static String text(double x, int y, String words) {
        return format("<text x='%.1f' y='%d'>%s</text>%n", x, y, words);
    }

    @FormatMethod
    private static String format(String format, Object... values) {
        return String.format(Locale.ROOT, format, values);
    }
}
