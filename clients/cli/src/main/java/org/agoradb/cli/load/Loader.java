package org.agoradb.cli.load;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;

/** Loads files into one table, all or nothing. */
public final class Loader {
    private static final Path STANDARD_INPUT = Path.of("-");

    /** Hears of each row as it is sent. */
    public interface Progress {
        void sentOneOf(long total);
    }

    private final Connection agora;
    private final LoadOptions options;
    private final PrintWriter messages;
    private final Notes notes;
    private final Progress progress;
    private volatile boolean cancelled;
    private volatile boolean writing;

    public Loader(Connection agora, LoadOptions options, PrintWriter messages, Progress progress) {
        this.agora = agora;
        this.options = options;
        this.messages = messages;
        this.notes = new Notes(messages);
        this.progress = progress;
    }

    /** Counts the rows. The file {@code -} is {@code standardInput}. */
    public long load(String tableName, List<Path> files, InputStream standardInput) throws IOException, SQLException {
        try (Staging staging = new Staging(options)) {
            Target found = Target.lookUp(agora, tableName);
            List<Survey> surveys = new ArrayList<>();
            for (Path file : files) {
                surveys.add(survey(source(staging, copy(staging, file, standardInput), found), found));
            }
            Target table = found.exists() ? found : NewTable.design(found, surveys);
            List<Mapping> mappings = surveys.stream()
                    .map(survey -> new Mapping(survey, table, options, notes))
                    .toList();
            long total = surveys.stream().mapToLong(Survey::rows).sum();
            writing = true;
            checkCancelled();
            if (found.exists()) {
                insert(mappings, total);
            } else {
                createAndInsert(table, mappings, total);
            }
            return total;
        } catch (AgoraException e) {
            throw new SQLException(e.getMessage() + (e.hint().isEmpty() ? "" : "\nHint: " + e.hint()), e.sqlState(), e);
        }
    }

    /**
     * Makes {@link #load} undo its work and fail, unless it is already committing. Any thread may call it.
     *
     * @return whether there is anything to undo
     */
    public boolean cancel() {
        cancelled = true;
        return writing;
    }

    private Staging.Copy copy(Staging staging, Path file, InputStream standardInput) throws IOException {
        if (file.equals(STANDARD_INPUT)) {
            return staging.copy("standard input", standardInput);
        } else if (Files.isDirectory(file)) {
            throw Problem.BAD_FILE
                    .with(file + " is a folder")
                    .hint("Name its files, as in " + file.resolve("*.csv") + ".");
        } else if (!Files.exists(file)) {
            throw new NoSuchFileException(file.toString());
        }
        // Unlike a channel's stream, this one also reads a named pipe.
        try (InputStream input = new FileInputStream(file.toFile())) {
            return staging.copy(file.toString(), input);
        }
    }

    private Source source(Staging staging, Staging.Copy file, Target table) throws IOException, SQLException {
        if (file.format() == LoadOptions.FileFormat.PARQUET) {
            return new ParquetSource(staging.duck(), file);
        }
        return file.format() == LoadOptions.FileFormat.JSON
                ? new JsonSource(file, options)
                : new DelimitedSource(staging.duck(), file, options, table, notes);
    }

    private Survey survey(Source source, Target table) throws IOException, SQLException {
        Survey survey = new Survey(source, table, options, notes);
        source.scan(row -> {
            checkCancelled();
            survey.add(row);
        });
        return survey;
    }

    /** A definition cannot be part of a transaction, so a failure drops the table again. */
    private void createAndInsert(Target table, List<Mapping> mappings, long total) throws IOException, SQLException {
        run(table.definition());
        messages.println(table.definition().replaceAll("\\p{Cc}", "\uFFFD"));
        messages.flush();
        try {
            insert(mappings, total);
        } catch (IOException | SQLException | RuntimeException e) {
            if (!(e instanceof SQLException lost
                    && Problem.OUTCOME_UNKNOWN.sqlState().equals(lost.getSQLState()))) {
                drop(table);
            }
            throw e;
        }
    }

    private void insert(List<Mapping> mappings, long total) throws IOException, SQLException {
        agora.setAutoCommit(false);
        try {
            for (Mapping mapping : mappings) {
                try (Insertion insertion = new Insertion(agora, mapping)) {
                    mapping.source().scan(row -> {
                        checkCancelled();
                        insertion.add(row);
                        progress.sentOneOf(total);
                    });
                    insertion.finish();
                }
            }
            checkCancelled();
            agora.commit();
        } catch (IOException | SQLException | RuntimeException e) {
            try {
                agora.rollback();
            } catch (SQLException lost) {
                // A site rolls back what a lost connection leaves open.
                e.addSuppressed(lost);
            }
            throw e;
        }
    }

    private void drop(Target table) {
        try {
            agora.setAutoCommit(true);
            run("DROP TABLE " + table.quotedName());
        } catch (SQLException e) {
            notes.add(
                    table.quotedName(),
                    "the new table is still there, empty, since dropping it failed: " + e.getMessage());
        }
    }

    private void checkCancelled() {
        if (cancelled) {
            throw Problem.CANCELLED.with("user request");
        }
    }

    private void run(String sql) throws SQLException {
        try (Statement statement = agora.createStatement()) {
            statement.execute(sql);
        }
    }
}
