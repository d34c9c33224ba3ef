package org.agoradb.optimizer.unparse;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.agoradb.core.plan.Column;
import org.agoradb.optimizer.rewrite.Lists;

/** One {@code SELECT}, to which operators add their clauses for as long as SQL's order of clauses lets them. */
final class Block {
    /** How far it has got. */
    enum Stage {
        /** One item of {@code FROM}. */
        ITEM,
        JOINED,
        FILTERED,
        GROUPED,
        /** Its columns are expressions, which must not be repeated or moved. */
        COMPUTED
    }

    final List<String> definitions = new ArrayList<>();
    final List<String> conditions = new ArrayList<>();
    Map<Column, String> columns;
    Stage stage;
    String from;
    String grouping = "";
    String ordering = "";

    Block(String from, Map<Column, String> columns) {
        this.from = from;
        this.columns = columns;
        stage = from.isEmpty() ? Stage.FILTERED : Stage.ITEM;
    }

    /** Whether the clause that follows a stage can still be added. */
    boolean isWithin(Stage last) {
        return stage.compareTo(last) <= 0 && ordering.isEmpty() && definitions.isEmpty();
    }

    String select(List<Column> results) {
        List<String> values = Lists.map(results, column -> requireNonNull(columns.get(column)));
        return (definitions.isEmpty() ? "" : "WITH " + String.join(", ", definitions) + " ")
                + "SELECT " + (values.isEmpty() ? "1" : String.join(", ", values))
                + (from.isEmpty() ? "" : " FROM " + from)
                + (conditions.isEmpty()
                        ? ""
                        : conditions.size() == 1
                                ? " WHERE " + conditions.get(0)
                                : " WHERE (" + String.join(") AND (", conditions) + ")")
                + grouping
                + ordering;
    }
}
