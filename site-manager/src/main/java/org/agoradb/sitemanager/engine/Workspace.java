package org.agoradb.sitemanager.engine;

import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.type.SqlType;
import org.agoradb.sitemanager.emit.DuckErrors;
import org.agoradb.sitemanager.exchange.ArrowValues;
import org.agoradb.sitemanager.exchange.Batch;
import org.agoradb.sitemanager.routine.Hire;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBResultSet;
import org.jspecify.annotations.Nullable;

/** One connection to the engine, for one thread. Only {@link #interrupt} may be called from another. */
public final class Workspace implements AutoCloseable {
    private static final int SMALL_BATCH_ROWS = 1024;

    private static final String LOST_REASON = "Invalid Input Error: Invalid result set";

    /** How DuckDB words trouble with its files, perhaps in Arrow's wrapping. */
    private static final Pattern FILE_TROUBLE =
            Pattern.compile("(?:\\[errno [^{]*\\{[^ ]* message=)?(?:(?:IO|Serialization|Data Corruption|FATAL) Error|"
                    + "TransactionContext Error: Failed to commit(?=: Could not (?:write|fsync|truncate))): (.*)");

    private static final Pattern DAMAGE =
            Pattern.compile("(?i)corrupt|checksum|could not read|deserialize|invalidated");

    private final Engine engine;
    private final DuckDBConnection connection;
    private final BufferAllocator memory;

    private final Map<String, List<Batch>> lent = new HashMap<>();
    private final List<ArrowArrayStream> streams = new ArrayList<>();
    private volatile boolean interrupted;
    private int names;

    Workspace(Engine engine, DuckDBConnection connection, BufferAllocator memory) {
        this.engine = engine;
        this.connection = connection;
        this.memory = memory;
    }

    public int batchRows(List<Column> columns) {
        return Batch.rowsOf(columns, memory);
    }

    public boolean isCrowded() {
        return Batch.areCrowded(memory);
    }

    public boolean belongsTo(Engine other) {
        return engine.equals(other);
    }

    public void execute(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw translate(e);
        }
    }

    /** Lets its statements call these users' functions, and gives the way to end that. */
    public Runnable connect(Map<Routine, Hire> hires) {
        try {
            return engine.routines().connect(connection, hires);
        } catch (SQLException e) {
            throw translate(e);
        }
    }

    /** Creates a table that lasts as long as this workspace, and gives its name. */
    public String temporary(List<String> declarations) {
        return temporary("t" + names++, declarations);
    }

    public String temporary(String name, List<String> declarations) {
        execute("CREATE TEMPORARY TABLE " + name + " (" + String.join(", ", declarations) + ")");
        return name;
    }

    public RowAppender appender(String table, List<SqlType> types) {
        try {
            return new RowAppender(connection.createAppender(null, null, table), types);
        } catch (SQLException e) {
            throw translate(e);
        }
    }

    /** Copies batches into a table, column for column. They stay the caller's. */
    public void insert(String table, List<Batch> batches) {
        String name = "s" + names++;
        try {
            register(name, batches);
            execute("INSERT INTO " + table + " SELECT * FROM " + name);
        } finally {
            releaseStreams();
        }
    }

    /** Takes over batches, and gives a name under which each later query can read them once, with no copy. */
    public String lend(List<Batch> batches) {
        String name = "s" + names++;
        lent.put(name, batches);
        return name;
    }

    private void register(String name, List<Batch> batches) {
        ArrowArrayStream stream = ArrowArrayStream.allocateNew(memory);
        streams.add(stream);
        Data.exportArrayStream(memory, new BatchReader(batches, memory), stream);
        connection.registerArrowStream(name, stream);
    }

    private void releaseStreams() {
        for (ArrowArrayStream stream : streams) {
            try (stream) {
                // A scan takes the stream over and clears this; a statement that failed sooner has not.
                if (stream.snapshot().release != 0) {
                    stream.release();
                }
            }
        }
        streams.clear();
    }

    /**
     * Streams a query's batches to a consumer, which takes them over.
     *
     * @param begun runs once the query has fixed what it sees
     */
    public void query(String sql, int batchRows, Runnable begun, Consumer<Batch> consumer) {
        // DuckDB drops filters that a table's statistics make needless, which holds only within one transaction.
        execute("BEGIN");
        lent.forEach(this::register);
        try (ResultSet result = open(sql);
                ArrowReader reader =
                        (ArrowReader) result.unwrap(DuckDBResultSet.class).arrowExportStream(memory, batchRows)) {
            begun.run();
            while (reader.loadNextBatch()) {
                consumer.accept(Batch.of(reader.getVectorSchemaRoot()));
            }
        } catch (SQLException | IOException e) {
            throw translate(e);
        }
        execute("COMMIT");
    }

    /** The driver loses the reason when a streamed query fails early. Run into a table, the query tells it. */
    private ResultSet open(String sql) throws SQLException {
        try {
            return select(sql);
        } catch (SQLException e) {
            if (!LOST_REASON.equals(e.getMessage())) {
                throw e;
            } else if (interrupted) {
                throw Problem.CANCELLED.with("an interrupt");
            }
        }
        execute("ROLLBACK; BEGIN");
        return select("FROM " + keep(sql));
    }

    /** Runs a query into a table that lasts as long as this workspace, and gives its name. */
    public String keep(String sql) {
        String name = "t" + names++;
        lent.forEach(this::register);
        execute("CREATE TEMPORARY TABLE " + name + " AS " + sql);
        return name;
    }

    private ResultSet select(String sql) throws SQLException {
        Statement statement = connection.createStatement();
        statement.closeOnCompletion();
        return statement.executeQuery(sql);
    }

    /** All rows of a small query. */
    public List<List<@Nullable Object>> rows(String sql, List<SqlType> types) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        query(sql, SMALL_BATCH_ROWS, () -> {}, batch -> {
            try (batch;
                    VectorSchemaRoot vectors = batch.open(memory)) {
                IntStream.range(0, batch.rows()).forEach(row -> rows.add(ArrowValues.row(vectors, types, row)));
            }
        });
        return rows;
    }

    /** Makes the statement that is running fail, if there is one. */
    public void interrupt() {
        interrupted = true;
        Interrupts.interrupt(connection);
    }

    static AgoraException translate(Exception failure) {
        Matcher trouble = FILE_TROUBLE.matcher(String.valueOf(failure.getMessage()));
        if (!trouble.lookingAt()) {
            return DuckErrors.translate(failure);
        }
        return (DAMAGE.matcher(trouble.group()).find() ? Problem.IMAGE_DAMAGED : Problem.STORAGE_FAILED)
                .with(trouble.group(1));
    }

    /** Rolls back whatever has not been committed. */
    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw translate(e);
        } finally {
            releaseStreams();
            lent.values().forEach(batches -> batches.forEach(Batch::close));
        }
    }
}
