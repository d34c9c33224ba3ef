package org.agoradb.transactions;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.protobuf.ByteString;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.Placement;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;
import org.agoradb.storage.Edit;

/** A simulated site's catalog: which fragments it owns, under which epochs, and which are on their way to it. */
final class Ownership implements Tables {
    /** One fragment's passing from its owner under an epoch to another site. */
    record Move(FragmentId fragment, long epoch, SiteId from, SiteId to) implements HandOver.Terms {
        @Override
        public Set<SiteId> owners() {
            return Set.of(from);
        }

        @Override
        public Set<SiteId> parties() {
            return ImmutableSet.of(from, to);
        }

        @Override
        public Amendment amendment(Optional<Timestamp> fence) {
            String change = epoch + " " + to + " " + fence.orElse(Timestamp.END).micros();
            return new Amendment(Set.of(fragment.table()), Set.of(fragment), Set.of(), ByteString.copyFromUtf8(change));
        }
    }

    private record Change(FragmentId fragment, long epoch, SiteId to, Timestamp fence) {
        static Change in(Amendment amendment) {
            List<String> words = Splitter.on(' ').splitToList(amendment.change().toStringUtf8());
            return new Change(
                    Iterables.getOnlyElement(amendment.fragments()),
                    Long.parseLong(words.get(0)),
                    new SiteId(words.get(1)),
                    new Timestamp(Long.parseLong(words.get(2))));
        }
    }

    static final TableDefinition ACCOUNTS = new TableDefinition(
            new TableId(new UUID(0, 0)),
            1,
            new QualifiedName("public", "accounts"),
            List.of(),
            List.of(),
            List.of(),
            Placement.at(new SiteId("any")),
            1);

    /** On disk. */
    final Map<FragmentId, Long> owned = new HashMap<>();

    private final SiteId self;
    private final MemoryRows rows;
    private final Set<Change> arrived = new HashSet<>();
    private boolean pledged;

    Ownership(SiteId self, MemoryRows rows) {
        this.self = self;
        this.rows = rows;
    }

    void require(FragmentId fragment, long epoch) {
        if (owned.getOrDefault(fragment, 0L) != epoch) {
            throw Problem.STALE.with(ACCOUNTS.name());
        }
    }

    /** Stores a fragment's history, which is said to be complete up to a fence. */
    void receive(Move move, Timestamp fence, List<MemoryRows.Past> history) {
        if (pledged || owned.containsKey(move.fragment())) {
            throw Problem.STALE.with(ACCOUNTS.name());
        }
        rows.replace(move.fragment(), history);
        arrived.removeIf(change -> change.fragment().equals(move.fragment()));
        arrived.add(new Change(move.fragment(), move.epoch(), self, fence));
    }

    @Override
    public TableDefinition definitionFor(Edit edit, Optional<Amendment> staged) {
        require(edit.fragment(), edit.epoch());
        return ACCOUNTS;
    }

    @Override
    public void requireCurrent(FragmentId fragment) {
        require(fragment, owned.getOrDefault(fragment, 1L));
    }

    @Override
    public void stage(Amendment amendment) {
        Change change = Change.in(amendment);
        pledged = true;
        if (!change.to().equals(self)) {
            require(change.fragment(), change.epoch());
        } else if (!arrived.contains(change)) {
            throw Problem.STALE.with(ACCOUNTS.name());
        }
    }

    @Override
    public void commit(Amendment amendment) {
        Change change = Change.in(amendment);
        rows.hazard.run();
        if (change.to().equals(self)) {
            owned.put(change.fragment(), change.epoch() + 1);
        } else {
            owned.remove(change.fragment());
        }
        pledged = false;
    }

    @Override
    public void abort(Amendment amendment) {
        pledged = false;
    }

    @Override
    public void recover(List<Amendment> inDoubt) {
        arrived.clear();
        pledged = !inDoubt.isEmpty();
    }
}
