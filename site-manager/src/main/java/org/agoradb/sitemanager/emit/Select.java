package org.agoradb.sitemanager.emit;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.agoradb.core.plan.Column;

/**
 * A {@code SELECT} being put together, to which more clauses can be added while their order allows.
 *
 * @param values the text of each result column
 * @param tail the clauses after {@code WHERE}
 */
record Select(Map<Column, String> values, String from, String where, String tail) {
    static String name(Column column) {
        return "c" + column.id();
    }

    static String names(List<Column> columns) {
        return columns.stream().map(Select::name).collect(joining(", "));
    }

    static Select from(String from, List<Column> columns) {
        Map<Column, String> values = new LinkedHashMap<>();
        columns.forEach(column -> values.put(column, name(column)));
        return new Select(values, from, "", "");
    }

    Select giving(Map<Column, String> others) {
        return new Select(others, from, where, tail);
    }

    Select endingIn(String clauses) {
        return new Select(values, from, where, clauses);
    }

    /** Whether its result columns are simply those of its {@code FROM}. */
    boolean computesNothing() {
        return values.entrySet().stream().allMatch(entry -> entry.getValue().equals(name(entry.getKey())));
    }

    /** The same rows, from a statement that takes any further clause but {@code WHERE}. */
    Select open() {
        return computesNothing() && tail.isEmpty() ? this : nested();
    }

    Select nested() {
        return from("(" + this + ")", List.copyOf(values.keySet()));
    }

    /** The same rows, as an item of {@code FROM}. */
    String relation() {
        return where.isEmpty() ? open().from : nested().from;
    }

    /** The statement with just these columns, in this order. */
    String listing(List<Column> columns) {
        return text(columns.stream().map(values::get));
    }

    String text(Stream<String> list) {
        String items = list.collect(joining(", "));
        return "SELECT " + (items.isEmpty() ? "0" : items) + " FROM " + from
                + (where.isEmpty() ? "" : " WHERE " + where) + tail;
    }

    @Override
    public String toString() {
        return text(values.entrySet().stream()
                .map(entry -> entry.getValue().equals(name(entry.getKey()))
                        ? entry.getValue()
                        : entry.getValue() + " AS " + name(entry.getKey())));
    }
}
