package org.agoradb.cli.shell;

import com.google.common.base.Ascii;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.agoradb.core.id.Words;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/** Offers what may stand at the cursor, going by the word before it and the tables that the statement names. */
final class Completions implements Completer {
    private static final List<String> KEYWORDS = List.of("""
            add all alter analyze and as asc at begin between bids bigint boolean by bytea cascade case cast char check \
                    coalesce column commit conflict constraint continuous copy count create cross current_date \
                    current_timestamp date decimal default delete desc descriptor distinct double drop else end every except \
                    exists explain false fetch filter first for fragment fragments from frontier full generated grant group \
                    hash having identity ilike in index inner insert integer intersect interval into is join key lateral left \
                    like limit match_recognize materialized move natural not null nulls offset on or order ordered outer over \
                    partition pause precision primary promote query range real recursive refresh rename replace reset restrict \
                    resume retention returning revoke right role rollback rows schema select set show slack smallint split \
                    standby starting stream table text then time timeout timestamp to true truncate tumble union unique update \
                    user using uuid values varchar view when where window with""".split(" "));
    private static final Set<String> BEFORE_TABLES =
            Set.of("from", "join", "into", "update", "table", "view", "truncate", "\\d", "\\dt", "\\dv");

    private record Table(String schema, String name) {
        String qualified() {
            return schema + "." + name;
        }
    }

    private final Catalog catalog;

    /** With every name as it must be typed. Empty until Tab is pressed. */
    private final Map<Table, List<String>> tables = new LinkedHashMap<>();

    private String schema = "";

    Completions(Catalog catalog) {
        this.catalog = catalog;
    }

    /** A statement may have changed the names. */
    void forget() {
        tables.clear();
    }

    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        String before = line.line().substring(0, line.cursor() - line.wordCursor());
        int start = before.lastIndexOf(';') + 1;
        Collection<String> offers;
        try {
            offers = offers(
                    line.word(),
                    Lines.words(before.substring(start)),
                    Lines.words(before.substring(start) + " " + line.line().substring(line.cursor())));
        } catch (SQLException e) {
            // In a failed transaction, or with the site gone, the language is still known.
            offers = keywords(line.word());
        }
        offers.stream()
                .filter(offer ->
                        offer.regionMatches(true, 0, line.word(), 0, line.word().length())
                                && offer.equals(TextTable.visible(offer)))
                .distinct()
                .forEach(offer ->
                        candidates.add(new Candidate(offer, offer, null, null, null, null, !offer.endsWith("."))));
    }

    private Collection<String> offers(String word, List<String> earlier, List<String> statement) throws SQLException {
        String previous = earlier.isEmpty() ? "" : Ascii.toLowerCase(earlier.get(earlier.size() - 1));
        if (word.startsWith("\\")) {
            return Backslash.spellings();
        } else if (earlier.isEmpty()) {
            return keywords(word);
        } else if (earlier.size() == 1 && Set.of("set", "show", "reset").contains(previous)) {
            return catalog.values("SHOW ALL");
        }
        load();
        if (BEFORE_TABLES.contains(previous)) {
            return tableNames(word);
        } else if (word.contains(".")) {
            String qualifier = word.substring(0, word.lastIndexOf('.'));
            List<String> columns = columnsOf(qualifier, statement).stream()
                    .map(column -> qualifier + "." + column)
                    .toList();
            return columns.isEmpty() ? tableNames(word) : columns;
        }
        List<String> offers = new ArrayList<>();
        statement.forEach(name -> offers.addAll(columnsOf(name)));
        if (offers.isEmpty()) {
            tables.forEach((table, columns) -> offers.addAll(table.schema().equals(schema) ? columns : List.of()));
        }
        if (previous.equals("at") || previous.equals("to")) {
            offers.clear();
            catalog.values("SELECT site FROM agora.sites").forEach(site -> offers.add(Words.quoted(site)));
        }
        if (!word.isEmpty()) {
            offers.addAll(keywords(word));
        }
        return offers;
    }

    /** Those of other schemas are offered once their schema is typed. */
    private List<String> tableNames(String word) {
        return tables.keySet().stream()
                .flatMap(table -> word.contains(".")
                        ? Stream.of(table.qualified())
                        : Stream.of(table.schema().equals(schema) ? table.name() : table.schema() + "."))
                .toList();
    }

    /** The columns of a table, or of the table that an alias follows in the statement. */
    private List<String> columnsOf(String qualifier, List<String> statement) {
        List<String> words =
                statement.stream().filter(word -> !word.equalsIgnoreCase("as")).toList();
        for (int i = 1; i < words.size(); i++) {
            if (words.get(i).equalsIgnoreCase(qualifier)
                    && !columnsOf(words.get(i - 1)).isEmpty()) {
                return columnsOf(words.get(i - 1));
            }
        }
        return columnsOf(qualifier);
    }

    private List<String> columnsOf(String typed) {
        String name = typed.contains("\"") ? typed : Ascii.toLowerCase(typed);
        int dot = name.indexOf('.');
        return tables.getOrDefault(
                dot < 0 ? new Table(schema, name) : new Table(name.substring(0, dot), name.substring(dot + 1)),
                List.of());
    }

    private void load() throws SQLException {
        if (tables.isEmpty()) {
            schema = Words.quoted(catalog.schema());
            for (List<String> row :
                    catalog.rows("SELECT table_schema, table_name, column_name FROM information_schema.columns")) {
                tables.computeIfAbsent(
                                new Table(Words.quoted(row.get(0)), Words.quoted(row.get(1))),
                                table -> new ArrayList<>())
                        .add(Words.quoted(row.get(2)));
            }
        }
    }

    /** In the case in which the word was begun. */
    private static List<String> keywords(String word) {
        boolean lower = !word.isEmpty() && Ascii.isLowerCase(word.charAt(0));
        return lower ? KEYWORDS : KEYWORDS.stream().map(Ascii::toUpperCase).toList();
    }
}
