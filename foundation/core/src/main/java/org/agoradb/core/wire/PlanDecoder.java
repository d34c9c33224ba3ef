package org.agoradb.core.wire;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.TableId;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Expression.Subquery;
import org.agoradb.core.plan.Frame;
import org.agoradb.core.plan.Measure;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Constants;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Receive;
import org.agoradb.core.plan.Operator.Recursion;
import org.agoradb.core.plan.Operator.Reference;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Operator.Series;
import org.agoradb.core.plan.Operator.SetOperation;
import org.agoradb.core.plan.Operator.Sort;
import org.agoradb.core.plan.Operator.Window;
import org.agoradb.core.plan.Operator.With;
import org.agoradb.core.plan.RowPattern;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.plan.SetFunction;
import org.agoradb.core.plan.SortKey;
import org.agoradb.core.type.Micros;
import org.agoradb.proto.Plan;
import org.agoradb.proto.Plan.Node;

/** Rebuilds the tree that {@link PlanEncoder} flattened. */
final class PlanDecoder {
    /** Each is well past what the planner makes of the largest statement that it takes. */
    private static final int MOST_LEVELS = 10_000;

    private static final int MOST_TERMS = 20_000_000;

    private final Map<Integer, Column> columns = new HashMap<>();
    private final List<Object> nodes = new ArrayList<>();

    private PlanDecoder() {}

    /** The plan's root, which must be an {@link Operator} or an {@link Expression} as asked. */
    static <T> T decode(Plan plan, Class<T> root) {
        try {
            checkSize(plan);
            PlanDecoder decoder = new PlanDecoder();
            for (Plan.Column column : plan.getColumnsList()) {
                decoder.columns.put(
                        column.getId(),
                        new Column(column.getId(), column.getName(), ValueCodec.decodeType(column.getType())));
            }
            plan.getNodesList().forEach(node -> decoder.nodes.add(decoder.decode(node)));
            return root.cast(decoder.nodes.get(plan.getNodesCount() - 1));
        } catch (IllegalArgumentException | IndexOutOfBoundsException | ClassCastException e) {
            throw Problem.MALFORMED_MESSAGE
                    .with("a plan cannot be read: " + e.getMessage())
                    .causedBy(e);
        }
    }

    /** A node may be named twice, so a short list can stand for a tree that would never be walked to its end. */
    private static void checkSize(Plan plan) {
        int[] levels = new int[plan.getNodesCount()];
        long[] terms = new long[plan.getNodesCount()];
        for (int at = 0; at < levels.length; at++) {
            terms[at] = 1;
            for (int part : parts(plan.getNodes(at))) {
                levels[at] = Math.max(levels[at], levels[Objects.checkIndex(part, at)] + 1);
                terms[at] += terms[part];
            }
            if (levels[at] > MOST_LEVELS || terms[at] > MOST_TERMS) {
                throw Problem.PAST_LIMIT.with(
                        "a plan may have at most " + MOST_LEVELS + " levels and " + MOST_TERMS + " terms");
            }
        }
    }

    private static Iterable<Integer> parts(Node node) {
        List<Integer> measured = new ArrayList<>();
        for (Plan.Measure measure : Iterables.concat(
                node.getWindow().getMeasuresList(),
                node.getAggregate().getMeasuresList(),
                node.getMatch().getMeasuresList())) {
            measured.addAll(measure.getArgumentsList());
            if (measure.hasFilter()) {
                measured.add(measure.getFilter());
            }
        }
        return Iterables.concat(node.getInputsList(), node.getExpressionsList(), measured);
    }

    private Object decode(Node node) {
        List<Operator> inputs = node.getInputsList().stream()
                .map(at -> (Operator) nodes.get(at))
                .toList();
        List<Expression> expressions = expressions(node.getExpressionsList());
        List<Column> own = columns(node.getColumnsList());
        return switch (node.getKindCase()) {
            case SCAN -> scan(node.getScan(), own);
            case RECEIVE ->
                new Receive(
                        node.getReceive().getExchange(),
                        own,
                        node.getReceive().getRows(),
                        node.getReceive().getDistinctList());
            case CONSTANTS ->
                new Constants(
                        own,
                        node.getConstants().getRowsList().stream()
                                .map(ValueCodec::decodeRow)
                                .toList());
            case SERIES -> new Series(own.get(0), expressions);
            case EMISSION -> new Operator.Emission(own, expressions);
            case FILTER -> new Filter(inputs.get(0), expressions.get(0));
            case PROJECT -> new Project(inputs.get(0), own, expressions);
            case JOIN -> new Join(Join.Kind.valueOf(node.getJoin()), inputs.get(0), inputs.get(1), expressions.get(0));
            case AGGREGATE ->
                new Aggregate(
                        inputs.get(0),
                        columns(node.getAggregate().getKeysList()),
                        lists(node.getAggregate().getGroupingSetsList()),
                        measures(node.getAggregate().getMeasuresList(), own));
            case WINDOW -> window(node.getWindow(), inputs.get(0), own);
            case SEGMENTATION ->
                new Operator.Segmentation(
                        Operator.Segmentation.Kind.valueOf(
                                node.getSegmentation().getKind()),
                        inputs.get(0),
                        columns(node.getSegmentation().getPartitionList()),
                        column(node.getSegmentation().getTime()),
                        expressions.get(0),
                        own);
            case MATCH -> match(node.getMatch(), inputs.get(0), own, expressions);
            case SORT ->
                new Sort(
                        inputs.get(0),
                        keys(node.getSort().getKeysList()),
                        node.getSort().getOffset(),
                        node.getSort().hasLimit()
                                ? OptionalLong.of(node.getSort().getLimit())
                                : OptionalLong.empty());
            case SET_OPERATION ->
                new SetOperation(
                        SetOperation.Kind.valueOf(node.getSetOperation().getKind()),
                        inputs,
                        lists(node.getSetOperation().getSourcesList()),
                        own);
            case WITH ->
                new With(
                        node.getWith().getName(),
                        inputs.get(0),
                        lists(node.getWith().getSourcesList()).get(0),
                        inputs.get(1));
            case RECURSION ->
                new Recursion(
                        node.getRecursion().getName(),
                        inputs.get(0),
                        inputs.get(1),
                        lists(node.getRecursion().getSourcesList()),
                        node.getRecursion().getDistinct(),
                        own);
            case REFERENCE -> new Reference(node.getReference(), own);
            case COLUMN -> column(node.getColumn());
            case LITERAL ->
                new Literal(
                        ValueCodec.decodeType(node.getLiteral().getType()),
                        ValueCodec.decode(node.getLiteral().getValue()));
            case CALL ->
                new Call(
                        ScalarFunction.valueOf(node.getCall().getFunction()),
                        ValueCodec.decodeType(node.getCall().getType()),
                        expressions);
            case SUBQUERY ->
                new Subquery(
                        Subquery.Kind.valueOf(node.getSubquery().getKind()),
                        inputs.get(0),
                        own,
                        expressions,
                        ScalarFunction.valueOf(node.getSubquery().getComparison()));
            case KIND_NOT_SET -> throw new IllegalArgumentException("a node is of an unknown kind");
        };
    }

    private static Scan scan(Plan.Scan scan, List<Column> own) {
        List<List<Object>> keys = scan.getKeysList().stream()
                .map(key -> key.getValuesList().stream()
                        .map(value -> requireNonNull(ValueCodec.decode(value)))
                        .toList())
                .toList();
        return new Scan(
                TableId.parse(scan.getTable()),
                scan.getVersion(),
                new QualifiedName(scan.getSchemaName(), scan.getTableName()),
                scan.getFragmentsList(),
                own,
                scan.getColumnIdsList(),
                scan.hasIndex() ? Optional.of(new Scan.Lookup(scan.getIndex(), keys)) : Optional.empty(),
                scan.hasAsOf() ? Optional.of(Micros.toInstant(scan.getAsOf())) : Optional.empty());
    }

    private Window window(Plan.Window window, Operator input, List<Column> own) {
        Frame frame = new Frame(
                Frame.Unit.valueOf(window.getUnit()),
                bound(window.getStart()),
                bound(window.getEnd()),
                Frame.Exclusion.valueOf(window.getExclusion()));
        return new Window(
                input,
                columns(window.getPartitionList()),
                keys(window.getOrderList()),
                frame,
                measures(window.getMeasuresList(), own));
    }

    private Operator match(Plan.Match match, Operator input, List<Column> own, List<Expression> expressions) {
        List<Column> results = own.subList(match.getMeasuresCount(), own.size());
        int variables = expressions.size() - results.size();
        RowPattern pattern = new RowPattern(
                match.getStepsList().stream()
                        .map(step -> new RowPattern.Step(step.getVariable(), step.getNext(), step.getOther()))
                        .toList(),
                expressions.subList(0, variables),
                measures(match.getMeasuresList(), own),
                match.getMeasuredList(),
                match.getOverlapping(),
                match.hasWithinMicros() ? OptionalLong.of(match.getWithinMicros()) : OptionalLong.empty());
        return new Operator.Match(
                input,
                columns(match.getPartitionList()),
                keys(match.getOrderList()),
                pattern,
                results,
                expressions.subList(variables, expressions.size()));
    }

    private Frame.Bound bound(Plan.Bound bound) {
        return new Frame.Bound(
                Frame.Edge.valueOf(bound.getKind()),
                bound.hasOffset() ? Optional.of((Literal) nodes.get(bound.getOffset())) : Optional.empty());
    }

    private List<Measure> measures(List<Plan.Measure> measures, List<Column> own) {
        List<Measure> decoded = new ArrayList<>();
        for (Plan.Measure measure : measures) {
            decoded.add(new Measure(
                    own.get(decoded.size()),
                    SetFunction.valueOf(measure.getFunction()),
                    expressions(measure.getArgumentsList()),
                    measure.getDistinct(),
                    measure.hasFilter() ? (Expression) nodes.get(measure.getFilter()) : Literal.TRUE,
                    keys(measure.getOrderList())));
        }
        return decoded;
    }

    private List<SortKey> keys(List<Plan.SortKey> keys) {
        return keys.stream()
                .map(key -> new SortKey(column(key.getColumn()), key.getDescending(), key.getNullsFirst()))
                .toList();
    }

    private List<Expression> expressions(List<Integer> positions) {
        return positions.stream().map(at -> (Expression) nodes.get(at)).toList();
    }

    private List<List<Column>> lists(List<Plan.Ids> lists) {
        return lists.stream().map(list -> columns(list.getIdsList())).toList();
    }

    private List<Column> columns(List<Integer> ids) {
        return ids.stream().map(this::column).toList();
    }

    private Column column(int id) {
        Column column = columns.get(id);
        if (column == null) {
            throw new IllegalArgumentException("column " + id + " is not declared");
        }
        return column;
    }
}
