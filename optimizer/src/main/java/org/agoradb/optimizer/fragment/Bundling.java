package org.agoradb.optimizer.fragment;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Receive;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Operator.SetOperation;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.fragment.Exchanges.Exchange;
import org.agoradb.optimizer.rewrite.Ids;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.rewrite.Rewriting;

/**
 * Sends the many small tables that one piece reads through one exchange, each row tagged with its table. A task and an
 * exchange cost milliseconds however few their rows, which is most of what a wide join of small tables would take.
 */
final class Bundling {
    private static final int FEWEST_TASKS_SAVED = 3;
    private static final double MOST_ROWS = 1000;

    private final Exchanges exchanges;
    private final Ids ids;

    /** The tag, then the values. Tables share those of one type, and fill those that they do not need with NULL. */
    private final List<Column> columns = new ArrayList<>();

    private Bundling(Exchanges exchanges, Ids ids) {
        this.exchanges = exchanges;
        this.ids = ids;
        columns.add(ids.column("table", SqlType.INTEGER));
    }

    static Piece apply(Piece consumer, Exchanges exchanges, Ids ids) {
        List<Exchange> small = consumer.all(Receive.class).stream()
                .map(Receive::exchange)
                .distinct()
                .map(exchanges::get)
                .filter(exchange -> exchange.key().isEmpty()
                        && exchanges.estimate(exchange.producer()).rows() <= MOST_ROWS
                        && onlyScans(exchange.producer()))
                .toList();
        List<Slot> tasks = small.stream()
                .flatMap(exchange -> exchange.producer().parts().keySet().stream())
                .toList();
        return tasks.size() - Set.copyOf(tasks).size() < FEWEST_TASKS_SAVED
                ? consumer
                : new Bundling(exchanges, ids).bundle(consumer, small);
    }

    private static boolean onlyScans(Piece producer) {
        return producer.all(Operator.class).stream()
                .allMatch(operator -> operator instanceof Scan
                        || ((operator instanceof Filter || operator instanceof Project)
                                && operator.expressions().stream().allMatch(Expression::isPure)));
    }

    private Piece bundle(Piece consumer, List<Exchange> members) {
        Map<Integer, List<Integer>> positions = new HashMap<>();
        members.forEach(member -> positions.put(
                member.id(), positionsFor(member.producer().whole().columns())));
        List<Piece> tagged = Lists.map(members, member -> tagged(member, requireNonNull(positions.get(member.id()))));
        Receive all = exchanges.send(Piece.combined(
                SetOperation.Kind.UNION_ALL,
                tagged,
                Lists.map(tagged, piece -> piece.whole().columns()),
                columns));
        Map<Slot, Operator> parts = new LinkedHashMap<>();
        consumer.parts()
                .forEach((slot, part) -> parts.put(
                        slot,
                        Rewriting.bottomUp(
                                part,
                                operator -> operator instanceof Receive receive
                                                && positions.containsKey(receive.exchange())
                                        ? picked(all, receive, requireNonNull(positions.get(receive.exchange())))
                                        : operator)));
        return new Piece(consumer.whole(), parts, consumer.layout(), consumer.keys());
    }

    private List<Integer> positionsFor(List<Column> table) {
        List<Integer> taken = new ArrayList<>();
        for (Column column : table) {
            int position = IntStream.range(1, columns.size())
                    .filter(i -> columns.get(i).type().equals(column.type()) && !taken.contains(i))
                    .findFirst()
                    .orElse(columns.size());
            if (position == columns.size()) {
                columns.add(ids.column("value" + position, column.type()));
            }
            taken.add(position);
        }
        return taken;
    }

    private Piece tagged(Exchange member, List<Integer> positions) {
        Operator rows = member.producer().whole();
        List<Expression> values = new ArrayList<>(Lists.map(columns, column -> Literal.nullOf(column.type())));
        values.set(0, Literal.of(member.id()));
        for (int i = 0; i < positions.size(); i++) {
            values.set(positions.get(i), rows.columns().get(i));
        }
        return member.producer().through(new Project(rows, Lists.map(columns, ids::like), values));
    }

    private Operator picked(Receive all, Receive member, List<Integer> positions) {
        List<Column> own = Lists.map(columns, ids::like);
        Operator rows = new Filter(
                new Receive(all.exchange(), own, all.rows(), all.distinct()),
                Conditions.test(ScalarFunction.EQUAL, own.get(0), Literal.of(member.exchange())));
        return new Project(rows, member.columns(), Lists.map(positions, own::get));
    }
}
