package org.agoradb.testing.script;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A file of statements and queries with their outcomes, in the format that docs/contributing.md describes. */
record Script(String name, List<Entry> entries) {
    private static final Path FOLDER = Path.of("src/test/resources/scripts");

    /** {@code agoraOnly} marks an entry that PostgreSQL would answer differently, or not understand. */
    record Entry(int line, List<String> header, String sql, List<String> expected, boolean agoraOnly) {
        boolean isQuery() {
            return header.get(0).equals("query");
        }

        boolean mustFail() {
            return header.get(1).equals("error");
        }
    }

    /** All of them, or those whose names contain the system property {@code script}. */
    static List<Script> all() throws IOException {
        List<Script> scripts = new ArrayList<>();
        try (Stream<Path> files = Files.list(FOLDER)) {
            for (Path file : files.sorted().toList()) {
                String name = file.getFileName().toString();
                if (name.contains(System.getProperty("script", ""))) {
                    scripts.add(parse(name, Files.readAllLines(file)));
                }
            }
        }
        return scripts;
    }

    static Script parse(String name, List<String> lines) {
        List<Entry> entries = new ArrayList<>();
        boolean agoraOnly = false;
        int next = 0;
        while (next < lines.size()) {
            String line = lines.get(next++).strip();
            if (line.equals("onlyif agora")) {
                agoraOnly = true;
            } else if (line.matches("statement (ok|error( \\w{5})?)|query [IRT]+( (nosort|rowsort|valuesort))?")) {
                List<String> body = lines.stream()
                        .skip(next)
                        .takeWhile(text -> !text.isEmpty())
                        .toList();
                int rule = body.contains("----") ? body.indexOf("----") : body.size();
                entries.add(new Entry(
                        next,
                        Splitter.on(' ').splitToList(line),
                        String.join("\n", body.subList(0, rule)),
                        body.stream().skip(rule + 1L).toList(),
                        agoraOnly));
                next += body.size();
                agoraOnly = false;
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                throw new IllegalArgumentException(name + ":" + next + ": not the start of an entry: " + line);
            }
        }
        return new Script(name, entries);
    }

    Script withoutAgoraOnly() {
        return new Script(
                name, entries.stream().filter(entry -> !entry.agoraOnly()).toList());
    }

    @Override
    public String toString() {
        return name;
    }
}
