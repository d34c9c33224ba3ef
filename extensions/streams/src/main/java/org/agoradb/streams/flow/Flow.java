package org.agoradb.streams.flow;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.TableId;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Constants;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.Operator.Match;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Operator.Segmentation;
import org.agoradb.core.plan.Operator.SetOperation;
import org.agoradb.core.plan.Operator.Sort;
import org.agoradb.core.plan.Operator.Window;
import org.agoradb.core.plan.SortKey;
import org.agoradb.core.wire.SchemaCodec;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.proto.FlowSpec;
import org.jspecify.annotations.Nullable;

/** A plan, compiled for one station. Its host compiles it too, to refuse what cannot run and to learn what it needs. */
public final class Flow {
    public static final int RESULTS = 0;

    /** Each takes threads of its own. */
    private static final int MOST_STAGES = 16;

    /** Where a station's rows leave it. */
    interface Exit {
        void send(int port, long hash, List<@Nullable Object> row);
    }

    /** Where rows enter a stage. */
    record Port(int stage, Consumer<List<@Nullable Object>> intake) {}

    /** An operator with state, which checkpoints name by its place in the list. */
    record Holder(int stage, Stateful operator) {}

    final List<Port> ports = new ArrayList<>();
    final List<Holder> holders = new ArrayList<>();
    final TableSide tables;
    final Guests guests;
    private final Operator plan;
    private final Terms terms;
    private final Timing timing;
    private final Exit exit;
    private final Map<TableId, List<Consumer<List<@Nullable Object>>>> readers = new LinkedHashMap<>();
    private final Map<TableId, Integer> streamPorts = new HashMap<>();
    private final IdentityHashMap<Operator, Integer> stages = new IdentityHashMap<>();
    private final List<LongUnaryOperator> closings = new ArrayList<>();

    public Flow(FlowSpec spec) {
        this(spec, (port, hash, row) -> {});
    }

    Flow(FlowSpec spec, Exit exit) {
        this.plan = SchemaCodec.decode(spec.getPlan());
        this.exit = exit;
        this.guests = new Guests(spec);
        this.timing = new Timing(plan, spec.getTimeColumnsMap());
        this.tables = new TableSide(guests, timing);
        if (stages() > MOST_STAGES) {
            throw Problem.PAST_LIMIT.with("a query that does not end may have at most " + MOST_STAGES
                    + " windows, joins of streams and orderings one after another");
        }
        this.terms = tables.terms;
        ports.add(new Port(Integer.MAX_VALUE, row -> {}));
        Cells results = terms.cells(plan.columns());
        compile(plan, false, () -> exit.send(RESULTS, 0, results.read()));
        readers.forEach((stream, scans) -> {
            streamPorts.put(stream, ports.size());
            ports.add(new Port(0, event -> scans.forEach(scan -> scan.accept(event))));
        });
    }

    /** How many stages follow the first. With none, it keeps no state and no event is late for it. */
    public int stages() {
        return stage(plan);
    }

    public int portOf(TableId stream) {
        return requireNonNull(streamPorts.get(stream));
    }

    /** Its scans of tables, in the order by which changes name them. */
    public List<Scan> tableScans() {
        return tables.scans();
    }

    /** About how many rows one event becomes. */
    public double fanOut() {
        return plan.all(Constants.class).stream()
                .mapToDouble(constants -> Math.max(1, constants.rows().size()))
                .reduce(1, (one, other) -> one * other);
    }

    /** After a time-out, the first event time that would open again no window of the events up to {@code highest}. */
    public long reopensAt(long highest) {
        return closings.stream()
                .mapToLong(closing -> closing.applyAsLong(highest))
                .reduce(highest, Math::max);
    }

    /** Has {@code next} run for each of an operator's rows. {@code held} says whether some operator with state follows. */
    private void compile(Operator operator, boolean held, Runnable next) {
        tables.compileFor(stage(operator));
        if (!timing.flows(operator)) {
            throw Problem.NOT_CONTINUOUS.with(
                    "a table in a UNION with a stream, or on the kept side of an outer or lateral join with one,");
        } else if (operator instanceof Scan scan) {
            read(scan, next);
        } else if (operator instanceof Filter filter) {
            compile(filter.input(), held, terms.filtering(filter.condition(), next));
        } else if (operator instanceof Project project) {
            compile(project.input(), held, terms.assigning(project.columns(), project.values(), next));
        } else if (operator instanceof SetOperation union && union.kind() == SetOperation.Kind.UNION_ALL) {
            for (int i = 0; i < union.inputs().size(); i++) {
                compile(
                        union.inputs().get(i),
                        held,
                        terms.assigning(
                                union.columns(), List.copyOf(union.sources().get(i)), next));
            }
        } else if (operator instanceof Join join && !timing.flows(join.right())) {
            compile(join.left(), held, tables.joining(join, List.of(), next));
        } else {
            compileHolder(operator, held, next);
        }
    }

    private void read(Scan scan, Runnable next) {
        // A stream's columns never change, so their ids are their places.
        int[] places = scan.columnIds().stream().mapToInt(id -> id - 1).toArray();
        Term.Cell[] cells = scan.columns().stream().map(terms::cell).toArray(Term.Cell[]::new);
        readers.computeIfAbsent(scan.table(), unused -> new ArrayList<>()).add(event -> {
            for (int i = 0; i < cells.length; i++) {
                cells[i].value = event.get(places[i]);
            }
            next.run();
        });
    }

    private void compileHolder(Operator operator, boolean held, Runnable next) {
        if (operator instanceof Join join) {
            if (!timing.flows(join.left())) {
                compile(join.left(), held, next);
            }
            StreamJoin both = new StreamJoin(join, terms, timing, held, next);
            holders.add(new Holder(stage(join), both));
            feed(join, join.left(), both.route(0), () -> both.add(0));
            feed(join, join.right(), both.route(1), () -> both.add(1));
        } else if (operator instanceof Aggregate aggregate) {
            Aggregator groups = new Aggregator(aggregate, terms, timing, next);
            holders.add(new Holder(stage(aggregate), groups));
            closings.add(groups::beyond);
            feed(aggregate, aggregate.input(), groups.route(), groups::add);
        } else if (operator instanceof Sort sort) {
            if (sort.dropsRows()) {
                throw Problem.NOT_CONTINUOUS.with("OFFSET, or LIMIT other than at the end of SELECT STREAM,");
            }
            sequence(
                    sort,
                    "ORDER BY",
                    List.of(),
                    sort.keys(),
                    () -> Sequencer.passing(terms.cells(sort.columns()), next));
        } else if (operator instanceof Window window) {
            Optional<Column> whole = timing.pacer(window).filter(window.partition()::contains);
            List<SortKey> order = Lists.join(
                    whole.map(time -> new SortKey(time, false, false)).stream().toList(), window.order());
            sequence(
                    window,
                    "OVER",
                    window.partition(),
                    order,
                    () -> new Runner(window, whole.isPresent(), terms, next));
        } else if (operator instanceof Segmentation cut) {
            sequence(
                    cut,
                    cut.kind().name(),
                    cut.partition(),
                    List.of(new SortKey(cut.time(), false, false)),
                    () -> new Segmenter(cut, terms, next));
        } else if (operator instanceof Match match) {
            sequence(
                    match,
                    "MATCH_RECOGNIZE",
                    match.partition(),
                    match.order(),
                    () -> new Recognizer(match, terms, next));
        } else {
            throw TableSide.refusal(operator);
        }
    }

    private void sequence(
            Operator operator,
            String clause,
            List<Column> partition,
            List<SortKey> order,
            Supplier<Sequencer.Reader> reader) {
        Operator input = operator.inputs().get(0);
        Progress progress = order.stream()
                .findFirst()
                .filter(key -> !key.descending())
                .flatMap(key -> timing.of(key.column(), input))
                .orElseThrow(() -> Problem.NOT_CONTINUOUS
                        .with(clause + " in another order than of rising time")
                        .hint("Order first by the stream's time, or by window_end."));
        // Past the first stage rows come from several tasks, in an order that a replay would not repeat.
        List<SortKey> ties = Lists.join(
                order.subList(1, order.size()),
                stage(input) == 0
                        ? List.of()
                        : Lists.map(input.columns(), column -> new SortKey(column, false, false)));
        Sequencer sequencer = new Sequencer(
                new Sequencer.Sequence(input.columns(), partition, order.get(0).column(), progress, ties),
                terms,
                reader.get());
        holders.add(new Holder(stage(operator), sequencer));
        closings.add(progress::beyond);
        feed(operator, input, sequencer.route(), sequencer::add);
    }

    /** Sends an input's rows to the tasks of its reader's stage, by their route. */
    private void feed(Operator reader, Operator input, Tuple route, Runnable add) {
        int port = ports.size();
        Cells row = terms.cells(input.columns());
        ports.add(new Port(stage(reader), values -> {
            row.load(values);
            add.run();
        }));
        compile(input, true, () -> exit.send(port, route.hash(), row.read()));
    }

    private int stage(Operator operator) {
        Integer known = stages.get(operator);
        if (known != null) {
            return known;
        }
        List<Operator> flowing =
                operator.inputs().stream().filter(timing::flows).toList();
        boolean holds = operator instanceof Join
                ? flowing.size() > 1
                : !(operator instanceof Scan
                        || operator instanceof Filter
                        || operator instanceof Project
                        || operator instanceof SetOperation);
        int stage = flowing.stream().mapToInt(this::stage).max().orElse(0) + (holds ? 1 : 0);
        stages.put(operator, stage);
        return stage;
    }
}
