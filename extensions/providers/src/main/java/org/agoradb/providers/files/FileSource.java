package org.agoradb.providers.files;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Operator.Sort;
import org.agoradb.core.schema.ColumnDefinition;
import org.agoradb.core.schema.FragmentStatistics;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.type.SqlType;
import org.agoradb.providers.Changes;
import org.agoradb.reading.Mapping;
import org.agoradb.reading.NewTable;
import org.agoradb.reading.Notes;
import org.agoradb.reading.ReadOptions;
import org.agoradb.reading.Row;
import org.agoradb.reading.Survey;
import org.agoradb.reading.Target;
import org.agoradb.sitemanager.source.Source;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A folder, whose tables are those that the loader would create from its files. */
final class FileSource implements Source {
    private static final Logger LOG = LoggerFactory.getLogger(FileSource.class);
    private static final Pattern FLAG = Pattern.compile("--([a-z][-a-z]*)");
    private static final int SURVEYED_COLUMNS = 20_000;

    private interface Work<T> {
        T run() throws IOException, SQLException;
    }

    /** Ends a scan that has given all the rows that were wanted. */
    private static final class Enough extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final String name;
    private final FilesConfig config;
    private final Readers readers;
    private final Cache<Part, Survey> surveys = Caffeine.newBuilder()
            .maximumWeight(SURVEYED_COLUMNS)
            .weigher((Part part, Survey survey) -> 1 + survey.source().columns().size())
            .build();
    private volatile boolean closed;

    FileSource(String name, FilesConfig config) {
        this.name = name;
        this.config = config;
        readers = new Readers(config.scratch().resolve(name));
    }

    @Override
    public Contents describe(String schema, Predicate<String> wanted) {
        List<Shape> shapes = new ArrayList<>();
        List<String> leftOut = new ArrayList<>();
        if (schema.equals("public")) {
            Folder folder = folder();
            for (String table : folder.tables()) {
                if (!wanted.test(table)) {
                    leftOut.add(table);
                    continue;
                }
                List<Part> parts = about(table, () -> folder.parts(table));
                if (!parts.isEmpty()) {
                    shapes.add(about(table, () -> shape(table, surveyed(table, parts, this::requireOpen))));
                }
            }
        }
        return new Contents(shapes, leftOut);
    }

    @Override
    public FragmentStatistics measure(TableDefinition table) {
        long rows = current(table, this::requireOpen).values().stream()
                .mapToLong(Survey::rows)
                .sum();
        long width = table.columns().stream()
                .mapToLong(column -> column.type().typicalBytes())
                .sum();
        return new FragmentStatistics(rows, rows * width, Map.of());
    }

    /** It can stop early. */
    @Override
    public boolean computes(Operator plan, Function<Scan, TableDefinition> tables) {
        return plan instanceof Sort sort && sort.keys().isEmpty() && sort.input() instanceof Scan;
    }

    @Override
    public void read(Request request, Consumer<List<@Nullable Object>> rows) {
        Scan scan = request.plan().all(Scan.class).get(0);
        TableDefinition table = request.tables().apply(scan);
        String original = table.foreign().orElseThrow().table();
        Target wanted = target(scan.columnIds().stream().map(table::column).toList());
        long[] left = {request.plan() instanceof Sort sort ? sort.limit().orElseThrow() : Long.MAX_VALUE};
        Consumer<List<@Nullable Object>> counted = rows.andThen(row -> {
            request.check().run();
            if (--left[0] <= 0) {
                throw new Enough();
            }
        });
        try {
            current(table, request.check())
                    .forEach((part, survey) -> about(original, () -> {
                        Mapping mapping = Mapping.of(survey, wanted);
                        return readers.read(
                                part,
                                config.options(original),
                                new Notes(toldBySurvey -> {}),
                                request.check(),
                                file -> {
                                    file.scan(mapping.wanted(), row -> counted.accept(values(mapping, row)));
                                    return true;
                                });
                    }));
        } catch (Enough e) {
            // The task needs no more.
        }
    }

    @Override
    public void close() {
        closed = true;
    }

    private static Shape shape(String table, Map<Part, Survey> parts) {
        Target design = NewTable.design(Readers.NO_TABLE, List.copyOf(parts.values()));
        for (Survey survey : parts.values()) {
            // It refuses dates and numbers that could be read two ways.
            Mapping unused = Mapping.of(survey, design);
        }
        Map<String, SqlType> columns = new LinkedHashMap<>();
        design.columns().forEach(column -> columns.put(column.name(), column.type()));
        return new Shape(table, table, columns, List.of());
    }

    /** The table's files, if it still fits them. */
    private Map<Part, Survey> current(TableDefinition table, Runnable check) {
        String original = table.foreign().orElseThrow().table();
        Folder folder = folder();
        return about(original, () -> {
            Map<Part, Survey> parts = surveyed(original, folder.parts(original), check);
            if (parts.isEmpty()) {
                throw Problem.SOURCE_CHANGED.with(
                        name, table.name().name(), "its folder no longer has a file named " + original);
            }
            NewTable.misfit(target(table.columns()), List.copyOf(parts.values()))
                    .ifPresent(change -> {
                        throw Changes.error(name, table, change);
                    });
            return parts;
        });
    }

    private Map<Part, Survey> surveyed(String table, List<Part> parts, Runnable check)
            throws IOException, SQLException {
        Map<Part, Survey> all = new LinkedHashMap<>();
        for (Part part : parts) {
            Survey survey = surveys.getIfPresent(part);
            all.put(part, survey != null ? survey : survey(part, config.options(table), check));
        }
        return all;
    }

    private Survey survey(Part part, ReadOptions options, Runnable check) throws IOException, SQLException {
        Notes notes = new Notes(note -> LOG.info("Source {}: {}", name, asKeys(note)));
        Survey survey = readers.read(
                part, options, notes, check, file -> Survey.of(file, Readers.NO_TABLE, options, notes, check));
        surveys.put(part, survey);
        return survey;
    }

    private Folder folder() {
        try {
            return new Folder(config);
        } catch (IOException e) {
            throw unreadable("its folder", e);
        }
    }

    /** Tells of a failure of the files as one of this source. Those of the task pass. */
    @CanIgnoreReturnValue
    private <T> T about(String table, Work<T> work) {
        try {
            return work.run();
        } catch (IOException | SQLException e) {
            throw unreadable("a file of \"" + table + "\"", e);
        } catch (AgoraException e) {
            if (!e.is(Problem.BAD_FILE)) {
                throw e;
            }
            String section = "sources." + name + ".tables." + (table.matches("[-\\w]+") ? table : '"' + table + '"');
            String where = FLAG.matcher(e.hint()).find()
                    ? " The site's owner does that under [" + section + "] in site.toml."
                    : "";
            throw Problem.SOURCE_FAILED.with(name, e.getMessage()).hint(asKeys(e.hint()) + where);
        }
    }

    /** The system's own message has the path, so it goes only to the log. */
    private AgoraException unreadable(String what, Exception failure) {
        LOG.warn("Source {} cannot read {}: {}", name, what, failure.toString());
        String reason = failure instanceof NoSuchFileException
                ? " is gone"
                : failure instanceof AccessDeniedException
                        ? " may not be read by the site"
                        : " cannot be read, for a reason that is in the site's log";
        return Problem.SOURCE_FAILED.with(name, what + reason);
    }

    private void requireOpen() {
        if (closed) {
            throw Problem.SOURCE_DOWN.with(name, "it has been detached");
        }
    }

    private List<@Nullable Object> values(Mapping mapping, Row row) {
        try {
            return mapping.values(row);
        } catch (AgoraException e) {
            throw Problem.SOURCE_MISFIT.with(name, e.getMessage()).hint(asKeys(e.hint()));
        }
    }

    private static Target target(List<ColumnDefinition> columns) {
        return new Target(
                "",
                "",
                columns.stream()
                        .map(column -> new Target.Column(column.name(), column.type(), true, true))
                        .toList());
    }

    private static String asKeys(String advice) {
        return FLAG.matcher(advice).replaceAll(flag -> flag.group(1).replace('-', '_'));
    }
}
