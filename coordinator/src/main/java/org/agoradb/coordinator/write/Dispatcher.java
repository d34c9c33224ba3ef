package org.agoradb.coordinator.write;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import org.agoradb.catalog.Reservations;
import org.agoradb.catalog.WayOut;
import org.agoradb.core.command.Change;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.wire.EncodedRow;
import org.agoradb.storage.Edit;
import org.agoradb.transactions.Answers;
import org.agoradb.transactions.Transaction;
import org.agoradb.transactions.Work;
import org.jspecify.annotations.Nullable;

/**
 * Sends one statement's edits to their owners and always-current copies in steps of bounded size, keeping the last back
 * for the commit.
 */
final class Dispatcher {
    /** The bytes of the steps that are being gathered, all sites together. As much again may be on its way. */
    private static final long GATHERED_BYTES = 6 << 20;

    private static final long LEAST_STEP_BYTES = 256 << 10;

    private static final int STEP_ROWS = 20_000;
    private static final int WIDEST_ROW_MIB = 32;

    /** The edits gathered for one site. */
    private static final class Parcel {
        final Map<FragmentId, Edit> edits = new LinkedHashMap<>();
        CompletableFuture<?> inFlight = completedFuture(null);
        Timestamp snapshot = Timestamp.END;
        long bytes;
        int rows;

        /** What an operator can do if the site is down, when another has the same rows. */
        Optional<String> wayOut = Optional.empty();

        Work take() {
            Work work = Work.editing(snapshot, List.copyOf(edits.values()));
            edits.clear();
            bytes = 0;
            rows = 0;
            return work;
        }
    }

    /** One fragment's share of a change. */
    private static final class Share {
        final FragmentId id;
        final Fragment fragment;
        final List<SiteId> sites;
        long insertions;
        long nextRow = Edit.ANY_ROW;

        Share(TableDefinition table, Fragment fragment) {
            this.id = new FragmentId(table.id(), fragment.number());
            this.fragment = fragment;
            this.sites = fragment.currentHolders();
        }
    }

    private final Transaction transaction;
    private final Reservations reservations;
    private final Runnable check;
    private final Map<SiteId, Parcel> parcels = new TreeMap<>();
    private boolean sent;

    /** {@code check} may end any wait by throwing. */
    Dispatcher(Transaction transaction, Reservations reservations, Runnable check) {
        this.transaction = transaction;
        this.reservations = reservations;
        this.check = check;
    }

    /** Adds a change's edits, made from what was seen at {@code snapshot}. */
    void add(Change change, Spool source, Timestamp snapshot) {
        TableDefinition table = change.table();
        Map<Integer, Share> shares = new HashMap<>();
        table.placement().fragments().forEach(fragment -> shares.put(fragment.number(), new Share(table, fragment)));
        int first = change.deletes() ? 2 : 0;
        UnaryOperator<List<@Nullable Object>> inserted =
                row -> row.size() == table.columns().size()
                        ? row
                        : row.subList(first, first + table.columns().size());
        Function<List<@Nullable Object>, Share> shareOf =
                values -> requireNonNull(shares.get(table.fragmentFor(values).number()));
        if (change.inserts() && shares.values().stream().anyMatch(share -> share.sites.size() > 1)) {
            source.forEach(row -> shareOf.apply(inserted.apply(row)).insertions++);
            shares.values().forEach(share -> reserveRows(table, share));
        }
        if (change.deletes()) {
            source.forEach(row -> {
                if (row.get(0) instanceof Long number && row.get(1) instanceof Long rowId) {
                    gather(
                            table,
                            requireNonNull(shares.get(number.intValue())),
                            snapshot,
                            Long.BYTES,
                            edit -> edit.deletions().add(rowId));
                }
            });
        }
        if (change.inserts()) {
            source.forEach(row -> {
                List<@Nullable Object> values = inserted.apply(row);
                insert(table, shareOf.apply(values), snapshot, values);
            });
        }
    }

    /** The work that has not been sent. Work on a fragment with copies is never left, so that a failure names its way out. */
    Map<SiteId, Work> rest() {
        parcels.forEach((site, parcel) -> {
            if (parcel.rows > 0 && parcel.wayOut.isPresent()) {
                send(site, parcel);
            }
        });
        Map<SiteId, Work> rest = new TreeMap<>();
        parcels.forEach((site, parcel) -> {
            await(parcel);
            if (parcel.rows > 0) {
                rest.put(site, parcel.take());
            }
        });
        return rest;
    }

    /** Sends some work to each of its sites, and waits until all have done it. */
    void perform(Map<SiteId, Work> work) {
        sent = true;
        List<CompletableFuture<Timestamp>> answers = new ArrayList<>();
        work.forEach((site, own) -> answers.add(transaction.send(site, own)));
        Answers.await(Answers.all(answers), check);
    }

    boolean hasSent() {
        return sent;
    }

    /** Every holder must give a row the same id, since that is what a deletion names. */
    private void reserveRows(TableDefinition table, Share share) {
        if (share.sites.size() > 1 && share.insertions > 0) {
            share.nextRow = reservations.rows(table, share.fragment, share.insertions);
        }
    }

    private void insert(TableDefinition table, Share share, Timestamp snapshot, List<@Nullable Object> values) {
        requirePresent(table, values);
        EncodedRow row = EncodedRow.of(values);
        int bytes = row.bytes().size();
        if (bytes > WIDEST_ROW_MIB << 20) {
            throw Problem.PAST_LIMIT.with("a row can take at most " + WIDEST_ROW_MIB + " MiB");
        }
        gather(table, share, snapshot, bytes, edit -> edit.insertions().add(row));
        if (share.nextRow != Edit.ANY_ROW) {
            share.nextRow++;
        }
    }

    private void gather(TableDefinition table, Share share, Timestamp snapshot, long bytes, Consumer<Edit> addition) {
        for (SiteId site : share.sites) {
            Parcel parcel = parcels.computeIfAbsent(site, unused -> new Parcel());
            if (share.sites.size() > 1 && parcel.wayOut.isEmpty()) {
                parcel.wayOut = WayOut.without(site, table, share.fragment);
            }
            addition.accept(parcel.edits.computeIfAbsent(
                    share.id,
                    id -> new Edit(
                            id,
                            table.version(),
                            share.fragment.epoch(),
                            share.nextRow,
                            new ArrayList<>(),
                            new ArrayList<>())));
            parcel.snapshot = snapshot;
            parcel.bytes += bytes;
            if (++parcel.rows >= STEP_ROWS
                    || parcel.bytes >= Math.max(LEAST_STEP_BYTES, GATHERED_BYTES / parcels.size())) {
                send(site, parcel);
            }
        }
    }

    private void send(SiteId site, Parcel parcel) {
        check.run();
        await(parcel);
        sent = true;
        parcel.inFlight = transaction.send(site, parcel.take());
    }

    private void await(Parcel parcel) {
        try {
            Answers.await(parcel.inFlight, check);
        } catch (AgoraException e) {
            throw WayOut.added(e, parcel.wayOut);
        }
    }

    private static void requirePresent(TableDefinition table, List<@Nullable Object> values) {
        requirePresent(table, values.size(), i -> values.get(i) == null);
    }

    static void requirePresent(TableDefinition table, int columns, IntPredicate isNull) {
        for (int i = 0; i < columns; i++) {
            if (table.columns().get(i).notNull() && isNull.test(i)) {
                throw Problem.NULL_VIOLATION.with(
                        table.columns().get(i).name(), table.name().name());
            }
        }
    }
}
