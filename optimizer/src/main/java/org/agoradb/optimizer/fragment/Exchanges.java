package org.agoradb.optimizer.fragment;

import static java.util.Comparator.comparingDouble;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.agoradb.core.estimate.Estimate;
import org.agoradb.core.estimate.Estimator;
import org.agoradb.core.estimate.LinkQuality;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Receive;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Operator.Sort;
import org.agoradb.core.plan.Operator.Window;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.rewrite.Copier;
import org.agoradb.optimizer.rewrite.Ids;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.rewrite.Rewriting;

/** The exchanges of one plan, and the ways to move a piece's rows through them. */
final class Exchanges {
    /** One task takes in this many bytes sooner than several can share them out. */
    static final double GATHERED_BYTES = 8e6;

    /** Work on no more rows than this is quicker repeated by each task that needs it than made a stride. */
    private static final double REPEATED_ROWS = 10_000;

    private static final int MOST_FREE_SLOTS = 8;

    private final Estimator estimator;
    private final Ids ids;
    private final LinkQuality link;
    private final List<Exchange> all = new ArrayList<>();
    private final Map<List<Object>, Exchange> byContent = new HashMap<>();

    /**
     * With no key, every consumer gets all rows.
     *
     * @param depth how many exchanges its rows have passed through when they arrive, this one included
     */
    record Exchange(int id, Piece producer, OptionalInt key, Layout layout, int depth) {}

    Exchanges(Estimator estimator, LinkQuality link, Ids ids) {
        this.link = link;
        this.estimator = estimator;
        this.ids = ids;
    }

    Exchange get(int id) {
        return all.get(id - 1);
    }

    double strideBytes() {
        return link.strideBytes();
    }

    /** How many strides come before a piece's own. */
    int depth(Piece piece) {
        return piece.all(Receive.class).stream()
                .mapToInt(receive -> get(receive.exchange()).depth())
                .max()
                .orElse(0);
    }

    /** What a piece reads from its sites' fragments. */
    double bytesScanned(Piece piece) {
        return piece.all(Scan.class).stream().mapToDouble(estimator::bytes).sum();
    }

    double bytes(Piece piece) {
        return estimator.bytes(piece.whole());
    }

    Estimate estimate(Piece piece) {
        return estimator.of(piece.whole());
    }

    /** All the rows in one task, which may run anywhere. */
    Piece gather(Piece piece) {
        return piece.isAnywhere()
                ? piece
                : Piece.anywhere(piece.whole(), read(send(piece), piece.whole().columns()));
    }

    /** A plan that gives the same rows, all of them, in every task that runs it. */
    Operator replica(Piece piece) {
        return piece.isAnywhere() && isRepeatable(piece.plan())
                ? piece.plan()
                : read(send(piece), piece.whole().columns());
    }

    /** An exchange's rows under these columns, and without the one that {@link #withColumn} may have added. */
    static Operator read(Receive rows, List<Column> columns) {
        return columns.isEmpty()
                ? Project.keeping(rows, columns)
                : new Receive(rows.exchange(), columns, rows.rows(), rows.distinct());
    }

    Receive send(Piece piece) {
        return open(piece, OptionalInt.empty(), Layout.UNKNOWN);
    }

    Piece route(Piece piece, Column key, Layout layout) {
        Receive share = open(piece, OptionalInt.of(piece.whole().columns().indexOf(key)), layout);
        Map<Slot, Operator> parts = new LinkedHashMap<>();
        layout.ranges().keySet().forEach(slot -> parts.put(slot, share));
        return new Piece(piece.whole(), parts, layout, Set.of(key));
    }

    /** Brings rows that agree on these columns into one part: by the most even column if they are many, else all. */
    Piece regroup(Piece piece, List<Column> columns) {
        if (piece.keepsTogether(columns)) {
            return piece;
        }
        return columns.stream()
                .min(comparingDouble(column -> estimate(piece).spread(column).busiestShare()))
                .filter(key -> bytes(piece) > GATHERED_BYTES)
                .map(key -> route(piece, key, free(piece.parts().size())))
                .orElseGet(() -> gather(piece));
    }

    static Layout free(int producers) {
        return Layout.free(Math.max(2, Math.min(producers, MOST_FREE_SLOTS)));
    }

    /** A batch of no columns has no length, so such rows get one. */
    Piece withColumn(Piece piece) {
        return piece.whole().columns().isEmpty()
                ? piece.through(
                        new Project(piece.whole(), List.of(ids.column("row", SqlType.BOOLEAN)), List.of(Literal.TRUE)))
                : piece;
    }

    private Receive open(Piece piece, OptionalInt key, Layout layout) {
        Piece producer = withColumn(piece);
        Exchange fresh = new Exchange(all.size() + 1, producer, key, layout, depth(producer) + 1);
        Exchange exchange = producer.parts().values().stream().anyMatch(Rewriting::isVolatile)
                ? fresh
                : byContent.computeIfAbsent(content(fresh), unseen -> fresh);
        if (exchange.id() == fresh.id()) {
            all.add(fresh);
        }
        Estimate estimate = estimate(producer);
        double rows = estimate.rows() / Math.max(1, layout.ranges().size());
        List<Column> columns = producer.whole().columns();
        return new Receive(
                exchange.id(),
                columns,
                rows,
                Lists.map(
                        columns,
                        column -> Math.min(rows, estimate.spread(column).distinct())));
    }

    /** Equal for two exchanges that carry the same rows to the same places, whatever their columns are called. */
    private static List<Object> content(Exchange exchange) {
        Piece producer = exchange.producer();
        return List.of(
                exchange.key(),
                exchange.layout(),
                Lists.map(producer.whole().columns(), Column::type),
                Lists.map(
                        producer.parts().entrySet(),
                        part -> List.of(part.getKey(), new Copier(new Ids()).input(part.getValue()))));
    }

    /** Whether a second run of a piece's tasks, over the same inputs, would give the same rows. */
    static boolean isDeterministic(Piece piece) {
        return piece.parts().values().stream().noneMatch(Rewriting::isVolatile)
                && piece.all(Operator.class).stream().allMatch(Exchanges::ignoresOrder);
    }

    /** Rows arrive in no fixed order, so whatever depends on their order could differ between two tasks. */
    private boolean isRepeatable(Operator plan) {
        return plan instanceof Receive
                || (!Rewriting.isVolatile(plan)
                        && plan.all(Operator.class).stream()
                                .allMatch(operator ->
                                        estimator.rows(operator) <= REPEATED_ROWS && ignoresOrder(operator)));
    }

    private static boolean ignoresOrder(Operator operator) {
        if (operator instanceof Aggregate aggregate) {
            return aggregate.measures().stream()
                    .allMatch(measure -> measure.column().type().isExact());
        }
        return !(operator instanceof Window || operator instanceof Sort);
    }
}
