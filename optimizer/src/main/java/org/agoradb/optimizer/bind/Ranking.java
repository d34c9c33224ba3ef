package org.agoradb.optimizer.bind;

import java.util.List;
import java.util.OptionalLong;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Frame;
import org.agoradb.core.plan.Measure;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Sort;
import org.agoradb.core.plan.Operator.Window;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.plan.SetFunction;
import org.agoradb.core.plan.SortKey;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.rewrite.Ids;

/** Keeps rows by their place in an order. */
public final class Ranking {
    private final Ids ids;

    public Ranking(Ids ids) {
        this.ids = ids;
    }

    /** The input with one more column, its last, which counts the rows of each partition from 1. */
    public Window numbered(Operator input, List<Column> partition, List<SortKey> order) {
        return ranked(input, partition, order, SetFunction.ROW_NUMBER);
    }

    /** The first row of each partition, and every row that is exempt. */
    public Operator firstOfEach(Operator input, List<Column> partition, List<SortKey> order, Expression exempt) {
        Window numbered = numbered(input, partition, order);
        return new Filter(
                numbered,
                Conditions.or(List.of(exempt, Operators.compare(ScalarFunction.EQUAL, rank(numbered), Literal.of(1)))));
    }

    /** A count that is NULL sets no bound. */
    Operator sorted(Operator input, List<SortKey> keys, Expression offset, Expression limit, boolean withTies) {
        if (withTies && keys.isEmpty()) {
            throw Problem.SYNTAX.with("WITH TIES cannot be specified without ORDER BY clause");
        } else if (!withTies && offset instanceof Literal skipped && limit instanceof Literal kept) {
            Sort sort = new Sort(
                    input,
                    keys,
                    skipped.value() instanceof Long rows ? rows : 0,
                    kept.value() instanceof Long rows ? OptionalLong.of(rows) : OptionalLong.empty());
            return keys.isEmpty() && !sort.dropsRows() ? input : sort;
        }
        Window numbered = numbered(input, List.of(), keys);
        Window ranked = withTies ? ranked(numbered, List.of(), keys, SetFunction.RANK) : numbered;
        Expression skipped = new Call(ScalarFunction.COALESCE, SqlType.BIGINT, offset, new Literal(SqlType.BIGINT, 0L));
        Expression beyond =
                Operators.compare(ScalarFunction.GREATER, Operators.infix("-", rank(ranked), skipped), limit);
        List<Expression> within = List.of(
                Operators.compare(ScalarFunction.GREATER, rank(numbered), skipped),
                Conditions.not(Conditions.test(ScalarFunction.NOT_DISTINCT, beyond, Literal.TRUE)));
        return new Sort(Conditions.filter(ranked, within), keys, 0, OptionalLong.empty());
    }

    public static Column rank(Window window) {
        return window.measures().get(0).column();
    }

    private Window ranked(Operator input, List<Column> partition, List<SortKey> order, SetFunction function) {
        return new Window(
                input,
                partition,
                order,
                Frame.DEFAULT,
                List.of(new Measure(ids.column("rank", SqlType.BIGINT), function)));
    }
}
