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
import org.agoradb.reading.Mapping;
import org.agoradb.reading.NewTable;
import org.agoradb.reading.Notes;
import org.agoradb.reading.ReadOptions;
import org.agoradb.reading.Room;
import org.agoradb.reading.Source;
import org.agoradb.reading.Staging;
import org.agoradb.reading.Survey;
import org.agoradb.reading.Target;
import org.jspecify.annotations.Nullable;

/** Loads files into one table, all or nothing. */
public final class Loader {
    private static final Path STANDARD_INPUT = Path.of("-");
    private static final long READER_BYTES = 4L << 30;
    private static final int LONGEST_RECORD = 32 << 20;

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
    private volatile @Nullable Staging copies;

    public Loader(Connection agora, LoadOptions options, PrintWriter messages, Progress progress) {
        this.agora = agora;
        this.options = options;
        this.messages = messages;
        this.notes = new Notes(note -> {
            messages.println("NOTE: " + note);
            messages.flush();
        });
        this.progress = progress;
    }

    /** Counts the rows. The file {@code -} is {@code standardInput}. */
    public long load(String tableName, List<Path> files, InputStream standardInput) throws IOException, SQLException {
        ReadOptions reading = options.reading();
        Room room = new Room(Path.of(System.getProperty("java.io.tmpdir")), READER_BYTES, LONGEST_RECORD);
        try (Staging staging = new Staging(reading, room)) {
            copies = staging;
            Target found = Tables.lookUp(agora, tableName);
            List<Survey> surveys = new ArrayList<>();
            for (Path file : files) {
                surveys.add(Survey.of(
                        open(staging, file, standardInput, found), found, reading, notes, this::checkCancelled));
            }
            Target table = found.exists() ? found : NewTable.design(found, surveys);
            List<Mapping> mappings = surveys.stream()
                    .map(survey -> new Mapping(survey, table, options.ignoreExtraColumns, notes))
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
        Staging staging = copies;
        if (writing || staging == null) {
            return writing;
        }
        try {
            // The load may be waiting for input, and not get to this before the process ends.
            staging.discard();
        } catch (IOException e) {
            notes.add("the copies of the files", "they are still there: " + e.getMessage());
        }
        return false;
    }

    private Source open(Staging staging, Path file, InputStream standardInput, Target table)
            throws IOException, SQLException {
        if (file.equals(STANDARD_INPUT)) {
            return staging.open("standard input", standardInput, table, notes);
        } else if (Files.isDirectory(file)) {
            throw Problem.BAD_FILE
                    .with(file + " is a folder")
                    .hint("Name its files, as in " + file.resolve("*.csv") + ".");
        } else if (!Files.exists(file)) {
            throw new NoSuchFileException(file.toString());
        }
        // Unlike a channel's stream, this one also reads a named pipe.
        try (InputStream input = new FileInputStream(file.toFile())) {
            return staging.open(file.toString(), input, table, notes);
        }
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
