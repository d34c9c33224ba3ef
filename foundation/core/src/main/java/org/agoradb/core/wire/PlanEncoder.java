package org.agoradb.core.wire;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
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
import org.agoradb.core.plan.SortKey;
import org.agoradb.core.type.Micros;
import org.agoradb.proto.Plan;
import org.agoradb.proto.Plan.Node;

/** Flattens a tree of operators and expressions into a list in which every node follows its parts. */
final class PlanEncoder {
    private final Plan.Builder plan = Plan.newBuilder();
    private final Set<Column> declared = new HashSet<>();

    private PlanEncoder() {}

    static Plan encode(Operator root) {
        PlanEncoder encoder = new PlanEncoder();
        encoder.add(root);
        return encoder.plan.build();
    }

    static Plan encode(Expression root) {
        PlanEncoder encoder = new PlanEncoder();
        encoder.add(root);
        return encoder.plan.build();
    }

    private int add(Operator operator) {
        Node.Builder node = Node.newBuilder();
        operator.inputs().forEach(input -> node.addInputs(add(input)));
        if (operator instanceof Scan scan) {
            node.addAllColumns(ids(scan.columns())).setScan(scan(scan));
        } else if (operator instanceof Receive receive) {
            node.addAllColumns(ids(receive.columns()))
                    .setReceive(Plan.Receive.newBuilder()
                            .setExchange(receive.exchange())
                            .setRows(receive.rows())
                            .addAllDistinct(receive.distinct()));
        } else if (operator instanceof Constants constants) {
            Plan.Constants.Builder rows =
                    node.addAllColumns(ids(constants.columns())).getConstantsBuilder();
            constants.rows().forEach(row -> rows.addRows(ValueCodec.encodeRow(row)));
        } else if (operator instanceof Series series) {
            node.addColumns(id(series.column()))
                    .addAllExpressions(addAll(series.arguments()))
                    .setSeries(Plan.Plain.getDefaultInstance());
        } else if (operator instanceof Operator.Emission emission) {
            node.addAllColumns(ids(emission.columns()))
                    .addAllExpressions(addAll(emission.operands()))
                    .setEmission(Plan.Plain.getDefaultInstance());
        } else if (operator instanceof Filter filter) {
            node.addExpressions(add(filter.condition())).setFilter(Plan.Plain.getDefaultInstance());
        } else if (operator instanceof Project project) {
            node.addAllColumns(ids(project.columns()))
                    .addAllExpressions(addAll(project.values()))
                    .setProject(Plan.Plain.getDefaultInstance());
        } else if (operator instanceof Join join) {
            node.addExpressions(add(join.condition())).setJoin(join.kind().name());
        } else if (operator instanceof Aggregate aggregate) {
            node.setAggregate(Plan.Aggregate.newBuilder()
                    .addAllKeys(ids(aggregate.keys()))
                    .addAllGroupingSets(lists(aggregate.groupingSets()))
                    .addAllMeasures(measures(aggregate.measures(), node)));
        } else if (operator instanceof Window window) {
            node.setWindow(window(window).addAllMeasures(measures(window.measures(), node)));
        } else if (operator instanceof Operator.Segmentation cut) {
            node.addAllColumns(ids(cut.added()))
                    .addExpressions(add(cut.by()))
                    .setSegmentation(Plan.Segmentation.newBuilder()
                            .setKind(cut.kind().name())
                            .addAllPartition(ids(cut.partition()))
                            .setTime(id(cut.time())));
        } else if (operator instanceof Operator.Match match) {
            node.setMatch(match(match, node));
        } else if (operator instanceof Sort sort) {
            Plan.Sort.Builder order =
                    node.getSortBuilder().addAllKeys(keys(sort.keys())).setOffset(sort.offset());
            sort.limit().ifPresent(order::setLimit);
        } else if (operator instanceof SetOperation set) {
            node.addAllColumns(ids(set.columns()))
                    .setSetOperation(Plan.Combination.newBuilder()
                            .setKind(set.kind().name())
                            .addAllSources(lists(set.sources())));
        } else if (operator instanceof With with) {
            node.setWith(Plan.Named.newBuilder().setName(with.name()).addAllSources(lists(List.of(with.sources()))));
        } else if (operator instanceof Recursion recursion) {
            node.addAllColumns(ids(recursion.columns()))
                    .setRecursion(Plan.Named.newBuilder()
                            .setName(recursion.name())
                            .addAllSources(lists(recursion.sources()))
                            .setDistinct(recursion.distinct()));
        } else {
            node.addAllColumns(ids(operator.columns())).setReference(((Reference) operator).name());
        }
        return plan.addNodes(node).getNodesCount() - 1;
    }

    private int add(Expression expression) {
        Node.Builder node = Node.newBuilder().addAllExpressions(addAll(expression.operands()));
        if (expression instanceof Column column) {
            node.setColumn(id(column));
        } else if (expression instanceof Literal literal) {
            node.setLiteral(Plan.Literal.newBuilder()
                    .setType(ValueCodec.encodeType(literal.type()))
                    .setValue(ValueCodec.encode(literal.value())));
        } else if (expression instanceof Call call) {
            node.setCall(Plan.Call.newBuilder()
                    .setFunction(call.function().name())
                    .setType(ValueCodec.encodeType(call.type())));
        } else if (expression instanceof Subquery subquery) {
            node.addInputs(add(subquery.plan()))
                    .addAllColumns(ids(subquery.results()))
                    .setSubquery(Plan.Subquery.newBuilder()
                            .setKind(subquery.kind().name())
                            .setComparison(subquery.comparison().name()));
        }
        return plan.addNodes(node).getNodesCount() - 1;
    }

    private List<Integer> addAll(List<Expression> expressions) {
        List<Integer> positions = new ArrayList<>();
        for (Expression expression : expressions) {
            positions.add(add(expression));
        }
        return positions;
    }

    private static Plan.Scan.Builder scan(Scan scan) {
        Plan.Scan.Builder encoded = Plan.Scan.newBuilder()
                .setTable(scan.table().toString())
                .setVersion(scan.version())
                .setSchemaName(scan.name().schema())
                .setTableName(scan.name().name())
                .addAllFragments(scan.fragments())
                .addAllColumnIds(scan.columnIds());
        scan.asOf().map(Micros::of).ifPresent(encoded::setAsOf);
        scan.lookup()
                .ifPresent(lookup -> encoded.setIndex(lookup.index())
                        .addAllKeys(lookup.keys().stream()
                                .map(ValueCodec::encodeRow)
                                .toList()));
        return encoded;
    }

    private Plan.Window.Builder window(Window window) {
        return Plan.Window.newBuilder()
                .addAllPartition(ids(window.partition()))
                .addAllOrder(keys(window.order()))
                .setUnit(window.frame().unit().name())
                .setStart(bound(window.frame().start()))
                .setEnd(bound(window.frame().end()))
                .setExclusion(window.frame().exclusion().name());
    }

    private Plan.Match.Builder match(Operator.Match match, Node.Builder node) {
        RowPattern pattern = match.pattern();
        Plan.Match.Builder encoded = Plan.Match.newBuilder()
                .addAllPartition(ids(match.partition()))
                .addAllOrder(keys(match.order()))
                .addAllMeasures(measures(pattern.measures(), node))
                .addAllMeasured(pattern.measured())
                .setOverlapping(pattern.overlapping());
        pattern.steps()
                .forEach(step -> encoded.addStepsBuilder()
                        .setVariable(step.variable())
                        .setNext(step.next())
                        .setOther(step.other()));
        pattern.withinMicros().ifPresent(encoded::setWithinMicros);
        node.addAllColumns(ids(match.results()))
                .addAllExpressions(addAll(pattern.conditions()))
                .addAllExpressions(addAll(match.values()));
        return encoded;
    }

    private Plan.Bound.Builder bound(Frame.Bound bound) {
        Plan.Bound.Builder encoded =
                Plan.Bound.newBuilder().setKind(bound.edge().name());
        bound.offset().ifPresent(offset -> encoded.setOffset(add(offset)));
        return encoded;
    }

    private List<Plan.Measure> measures(List<Measure> measures, Node.Builder owner) {
        List<Plan.Measure> encoded = new ArrayList<>();
        for (Measure measure : measures) {
            owner.addColumns(id(measure.column()));
            Plan.Measure.Builder next = Plan.Measure.newBuilder()
                    .setFunction(measure.function().name())
                    .addAllArguments(addAll(measure.arguments()))
                    .setDistinct(measure.distinct())
                    .addAllOrder(keys(measure.order()));
            if (!measure.filter().equals(Literal.TRUE)) {
                next.setFilter(add(measure.filter()));
            }
            encoded.add(next.build());
        }
        return encoded;
    }

    private List<Plan.SortKey> keys(List<SortKey> keys) {
        return keys.stream()
                .map(key -> Plan.SortKey.newBuilder()
                        .setColumn(id(key.column()))
                        .setDescending(key.descending())
                        .setNullsFirst(key.nullsFirst())
                        .build())
                .toList();
    }

    private List<Plan.Ids> lists(List<List<Column>> lists) {
        return lists.stream()
                .map(list -> Plan.Ids.newBuilder().addAllIds(ids(list)).build())
                .toList();
    }

    private List<Integer> ids(List<Column> columns) {
        return columns.stream().map(this::id).toList();
    }

    private int id(Column column) {
        if (declared.add(column)) {
            plan.addColumns(Plan.Column.newBuilder()
                    .setId(column.id())
                    .setName(column.name())
                    .setType(ValueCodec.encodeType(column.type())));
        }
        return column.id();
    }
}
