package org.agoradb.coordinator.write;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.agoradb.core.command.Change;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.wire.ValueCodec;
import org.agoradb.storage.Edit;
import org.agoradb.transactions.Answers;
import org.agoradb.transactions.Transaction;
import org.agoradb.transactions.Work;
import org.jspecify.annotations.Nullable;

/** Sends one statement's edits to their owners in steps of bounded size, keeping the last back for the commit. */
final class Dispatcher {
    private static final long STEP_BYTES = 8 << 20;
    private static final int STEP_ROWS = 20_000;
    private static final int WIDEST_ROW_MIB = 32;

    /** The edits gathered for one site. */
    private static final class Parcel {
        final Map<FragmentId, Edit> edits = new LinkedHashMap<>();
        CompletableFuture<?> inFlight = completedFuture(null);
        Timestamp snapshot = Timestamp.END;
        long bytes;
        int rows;

        Work take() {
            Work work = Work.editing(snapshot, List.copyOf(edits.values()));
            edits.clear();
            bytes = 0;
            rows = 0;
            return work;
        }
    }

    private final Transaction transaction;
    private final Runnable check;
    private final Map<SiteId, Parcel> parcels = new TreeMap<>();

    /** {@code check} may end any wait by throwing. */
    Dispatcher(Transaction transaction, Runnable check) {
        this.transaction = transaction;
        this.check = check;
    }

    /** Adds a change's edits, made from what was seen at {@code snapshot}. */
    void add(Change change, Spool source, Timestamp snapshot) {
        TableDefinition table = change.table();
        if (change.deletes()) {
            source.forEach(row -> {
                if (row.get(0) instanceof Long number && row.get(1) instanceof Long rowId) {
                    Fragment fragment =
                            table.placement().fragment(number.intValue()).orElseThrow();
                    gather(
                            table,
                            fragment,
                            snapshot,
                            Long.BYTES,
                            edit -> edit.deletions().add(rowId));
                }
            });
        }
        if (change.inserts()) {
            int first = change.deletes() ? 2 : 0;
            source.forEach(row -> {
                List<@Nullable Object> values =
                        row.subList(first, first + table.columns().size());
                requirePresent(table, values);
                long weight = Spool.weight(values);
                if (weight > STEP_BYTES && ValueCodec.encodeRow(values).getSerializedSize() > WIDEST_ROW_MIB << 20) {
                    throw Problem.PAST_LIMIT.with("a row can take at most " + WIDEST_ROW_MIB + " MiB");
                }
                gather(
                        table,
                        table.fragmentFor(values),
                        snapshot,
                        weight,
                        edit -> edit.insertions().add(values));
            });
        }
    }

    /** The work that has not been sent. */
    Map<SiteId, Work> rest() {
        Map<SiteId, Work> rest = new TreeMap<>();
        parcels.forEach((site, parcel) -> {
            Answers.await(parcel.inFlight, check);
            if (parcel.rows > 0) {
                rest.put(site, parcel.take());
            }
        });
        return rest;
    }

    /** Sends some work to each of its sites, and waits until all have done it. */
    void perform(Map<SiteId, Work> work) {
        List<CompletableFuture<Boolean>> answers = new ArrayList<>();
        work.forEach((site, own) -> answers.add(transaction.send(site, own).thenApply(done -> true)));
        Answers.await(Answers.all(answers), check);
    }

    private void gather(
            TableDefinition table, Fragment fragment, Timestamp snapshot, long bytes, Consumer<Edit> addition) {
        Parcel parcel = parcels.computeIfAbsent(fragment.owner(), unused -> new Parcel());
        addition.accept(parcel.edits.computeIfAbsent(
                new FragmentId(table.id(), fragment.number()),
                id -> new Edit(id, table.version(), new ArrayList<>(), new ArrayList<>())));
        parcel.snapshot = snapshot;
        parcel.bytes += bytes;
        if (++parcel.rows >= STEP_ROWS || parcel.bytes >= STEP_BYTES) {
            check.run();
            Answers.await(parcel.inFlight, check);
            parcel.inFlight = transaction.send(fragment.owner(), parcel.take());
        }
    }

    private static void requirePresent(TableDefinition table, List<@Nullable Object> values) {
        for (int i = 0; i < values.size(); i++) {
            if (values.get(i) == null && table.columns().get(i).notNull()) {
                throw Problem.NULL_VIOLATION.with(
                        table.columns().get(i).name(), table.name().name());
            }
        }
    }
}
