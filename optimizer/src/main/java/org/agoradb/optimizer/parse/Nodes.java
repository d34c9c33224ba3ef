package org.agoradb.optimizer.parse;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agoradb.core.error.Problem;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.From;
import org.agoradb.optimizer.syntax.Limit;
import org.agoradb.optimizer.syntax.Place;
import org.agoradb.optimizer.syntax.Selection;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Translates between Calcite's nodes and Agora's syntax. */
final class Nodes {
    private static final SqlOperator QUERY = new SqlSpecialOperator("QUERY", SqlKind.SELECT);
    private static final SqlOperator VALUE = new SqlSpecialOperator("VALUE", SqlKind.OTHER);

    private Nodes() {}

    /** Syntax that Agora has read, on its way through one of Calcite's productions. */
    private static final class Carried extends SqlCall {
        private final Expr expr;

        Carried(Expr expr) {
            super(new SqlParserPos(expr.place().line(), expr.place().column()));
            this.expr = expr;
        }

        @Override
        public SqlOperator getOperator() {
            return expr instanceof Expr.Scalar ? QUERY : VALUE;
        }

        @Override
        public List<SqlNode> getOperandList() {
            return List.of();
        }
    }

    static SqlNode of(Expr expr) {
        return new Carried(expr);
    }

    static SqlNode of(Selection query, Place place) {
        return new Carried(new Expr.Scalar(query, place));
    }

    static Place place(SqlNode node) {
        return new Place(
                node.getParserPosition().getLineNum(), node.getParserPosition().getColumnNum());
    }

    static Expr expr(SqlNode node) {
        if (node instanceof Carried carried) {
            return carried.expr;
        } else if (node.getKind() == SqlKind.DEFAULT) {
            return new Expr.Default(place(node));
        } else if (node.isA(SqlKind.QUERY)) {
            return new Expr.Scalar(query(node), place(node));
        }
        throw place(node).mark(Problem.SYNTAX.with("syntax error: a value is expected here"));
    }

    static Selection query(SqlNode node) {
        if (node instanceof Carried carried && carried.expr instanceof Expr.Scalar scalar) {
            return scalar.query();
        } else if (node instanceof SqlWith with) {
            return new Selection.Scoped(named(with.withList), query(with.body));
        } else if (node.getKind() == SqlKind.VALUES) {
            return new Selection.Values(operands(node).stream().map(Nodes::row).toList());
        } else if (node.getKind() == SqlKind.EXPLICIT_TABLE && operands(node).get(0) instanceof SqlIdentifier table) {
            return Selection.Select.of(
                    new Expr.Star(List.of(), place(node)), new From.Table(new Expr.Name(table.names, place(table))));
        } else if (node instanceof SqlCall call && call.getOperator() instanceof SqlSetOperator operator) {
            return combination(call, operator);
        }
        throw place(node).mark(Problem.SYNTAX.with("syntax error: a query is expected here"));
    }

    private static Selection combination(SqlCall call, SqlSetOperator operator) {
        Deque<Selection> operands = new ArrayDeque<>();
        SqlNode left = call;
        while (left instanceof SqlCall run && run.getOperator().equals(operator)) {
            operands.addFirst(query(run.operand(1)));
            left = run.operand(0);
        }
        operands.addFirst(query(left));
        Limit.COMBINED.check(operands.size());
        return new Selection.Combination(
                Selection.Connective.valueOf(operator.getKind().name()),
                operator.isAll(),
                List.copyOf(operands),
                place(call));
    }

    private static List<Expr> row(SqlNode node) {
        List<Expr> values = operands(node).stream().map(Nodes::expr).toList();
        return values.size() == 1 && values.get(0) instanceof Expr.Row row ? row.fields() : values;
    }

    static List<Selection.Named> named(SqlNodeList items) {
        return items.stream()
                .map(SqlWithItem.class::cast)
                .map(item -> new Selection.Named(
                        item.name.getSimple(),
                        item.columnList == null ? List.of() : SqlIdentifier.simpleNames(item.columnList),
                        item.recursive.booleanValue(),
                        query(item.query),
                        place(item.name)))
                .toList();
    }

    static Selection.Order order(SqlNode node) {
        boolean placesNulls = node.getKind() == SqlKind.NULLS_FIRST || node.getKind() == SqlKind.NULLS_LAST;
        SqlNode directed = placesNulls ? operands(node).get(0) : node;
        boolean descending = directed.getKind() == SqlKind.DESCENDING;
        return new Selection.Order(
                expr(descending ? operands(directed).get(0) : directed),
                descending,
                placesNulls ? node.getKind() == SqlKind.NULLS_FIRST : descending);
    }

    /** The grouping sets of a {@code GROUP BY}: every way to take one set from each of its elements. */
    static List<List<Expr>> groupingSets(List<SqlNode> elements) {
        List<List<Expr>> sets = List.of(List.of());
        for (SqlNode element : elements) {
            sets = product(sets, alternatives(element));
        }
        return sets;
    }

    private static List<List<Expr>> alternatives(SqlNode element) {
        List<List<Expr>> sets = List.of(List.of());
        switch (element.getKind()) {
            case GROUP_BY_DISTINCT -> throw place(element).mark(Problem.NOT_SUPPORTED.with("GROUP BY DISTINCT"));
            case GROUPING_SETS ->
                sets = operands(element).stream()
                        .flatMap(inner -> alternatives(inner).stream())
                        .toList();
            case ROLLUP ->
                sets = IntStream.rangeClosed(0, operands(element).size())
                        .mapToObj(size -> operands(element).stream()
                                .limit(size)
                                .flatMap(key -> keys(key).stream())
                                .toList())
                        .toList();
            case CUBE -> {
                for (SqlNode key : operands(element)) {
                    sets = product(sets, List.of(keys(key), List.of()));
                }
            }
            default -> sets = List.of(keys(element));
        }
        return sets;
    }

    private static List<Expr> keys(SqlNode node) {
        if (node instanceof SqlNodeList) {
            return List.of();
        }
        return expr(node) instanceof Expr.Row row ? row.fields() : List.of(expr(node));
    }

    private static List<List<Expr>> product(List<List<Expr>> lefts, List<List<Expr>> rights) {
        Limit.GROUPING_SETS.check((double) lefts.size() * rights.size());
        return lefts.stream()
                .flatMap(left -> rights.stream()
                        .map(right ->
                                Stream.concat(left.stream(), right.stream()).toList()))
                .toList();
    }

    private static List<SqlNode> operands(SqlNode call) {
        return ((SqlCall) call).getOperandList();
    }
}
