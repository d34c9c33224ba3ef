package org.agoradb.cli.load;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.ByteString;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.agoradb.core.type.Interval;
import org.agoradb.core.type.ValueText;
import org.agoradb.reading.Field;
import org.agoradb.reading.Mapping;
import org.agoradb.reading.Row;
import org.jspecify.annotations.Nullable;

/** Sends one source's rows in batches, each while the next is read, and finds the line of a row that the table's constraints refuse. */
final class Insertion implements AutoCloseable {
    private static final long BATCH_BYTES = 4 << 20;
    private static final Pattern KEY = Pattern.compile("(?s): key \\((.*?)\\)=\\((.*)\\) already exists");

    private record Entry(long line, List<@Nullable Object> values) {}

    private final Connection agora;
    private final Mapping mapping;
    private final PreparedStatement insert;
    private final List<Entry> batch = new ArrayList<>();
    private final ExecutorService sender = Executors.newSingleThreadExecutor(work -> new Thread(work, "load-sender"));
    private Future<?> sending = CompletableFuture.completedFuture(null);
    private long bytes;

    Insertion(Connection agora, Mapping mapping) throws SQLException {
        this.agora = agora;
        this.mapping = mapping;
        insert = agora.prepareStatement(mapping.insert());
    }

    void add(Row row) throws SQLException {
        batch.add(new Entry(row.line(), mapping.values(row)));
        bytes += 24L * (row.fields().size() + 2);
        for (Field field : row.fields()) {
            bytes += field == null ? 0 : field.text().length();
        }
        if (bytes >= BATCH_BYTES) {
            flush();
        }
    }

    /** Returns once every row is in. */
    void finish() throws SQLException {
        flush();
        awaitSent();
    }

    /** Waits for a batch that is under way, so that the connection is free to roll back. */
    @Override
    public void close() throws SQLException {
        sender.shutdown();
        Uninterruptibles.awaitTerminationUninterruptibly(sender);
        insert.close();
    }

    private void flush() throws SQLException {
        awaitSent();
        List<Entry> entries = List.copyOf(batch);
        sending = sender.submit(() -> {
            store(entries);
            return null;
        });
        batch.clear();
        bytes = 0;
    }

    private void awaitSent() throws SQLException {
        try {
            Uninterruptibles.getUninterruptibly(sending);
        } catch (ExecutionException e) {
            Throwables.throwIfInstanceOf(requireNonNull(e.getCause()), SQLException.class);
            throw new IllegalStateException(e);
        }
    }

    private void store(List<Entry> entries) throws SQLException {
        try {
            send(entries);
        } catch (SQLException e) {
            if (!isAboutData(e)) {
                throw e;
            }
            Matcher key = KEY.matcher(String.valueOf(e.getMessage()));
            Optional<Entry> duplicate = key.find() ? withKey(entries, key.group(1), key.group(2)) : Optional.empty();
            throw duplicate.isPresent() ? placed(duplicate.get(), e) : culprit(entries, e);
        }
    }

    private void send(List<Entry> entries) throws SQLException {
        for (Entry entry : entries) {
            for (int i = 0; i < entry.values().size(); i++) {
                insert.setObject(i + 1, parameter(entry.values().get(i)));
            }
            insert.addBatch();
        }
        insert.executeBatch();
    }

    /** The batch's last row with the key that a message names. Its twin may be in an earlier batch, so halving would miss it. */
    private Optional<Entry> withKey(List<Entry> entries, String names, String values) {
        List<Integer> key = Splitter.on(", ")
                .splitToStream(names)
                .map(mapping.columns()::indexOf)
                .toList();
        return key.contains(-1)
                ? Optional.empty()
                : Lists.reverse(entries).stream()
                        .filter(entry -> key.stream()
                                .map(i -> text(entry.values().get(i)))
                                .collect(joining(", "))
                                .equals(values))
                        .findFirst();
    }

    /** Halves the batch, in transactions that are rolled back, down to a row that fails alone. */
    private SQLException culprit(List<Entry> entries, SQLException failure) throws SQLException {
        List<Entry> suspects = entries;
        while (suspects.size() > 1) {
            List<Entry> half = suspects.subList(0, suspects.size() / 2);
            suspects = attempt(half).isPresent() ? half : suspects.subList(half.size(), suspects.size());
        }
        Entry entry = suspects.get(0);
        return attempt(suspects)
                .map(refusal -> placed(entry, refusal))
                .orElseGet(() -> new SQLException(
                        mapping.source().place(entries.get(0).line()) + " or later: " + failure.getMessage(),
                        failure.getSQLState(),
                        failure));
    }

    private Optional<SQLException> attempt(List<Entry> entries) throws SQLException {
        agora.rollback();
        try {
            send(entries);
            return Optional.empty();
        } catch (SQLException e) {
            if (!isAboutData(e)) {
                throw e;
            }
            return Optional.of(e);
        }
    }

    private SQLException placed(Entry entry, SQLException refusal) {
        String row = entry.values().stream().map(Insertion::text).collect(joining(", "));
        return new SQLException(
                mapping.source().place(entry.line()) + ": cannot load " + Field.shown(row) + ": "
                        + refusal.getMessage(),
                refusal.getSQLState(),
                refusal);
    }

    /** The driver takes bytes as an array, and an interval of both months and hours only as text. */
    private static @Nullable Object parameter(@Nullable Object value) {
        return value instanceof ByteString bytes
                ? bytes.toByteArray()
                : value instanceof Interval ? ValueText.format(value) : value;
    }

    private static String text(@Nullable Object value) {
        return value == null ? "NULL" : ValueText.format(value);
    }

    private static boolean isAboutData(SQLException failure) {
        return String.valueOf(failure.getSQLState()).matches("2[23].*");
    }
}
