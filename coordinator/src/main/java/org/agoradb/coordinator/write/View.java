package org.agoradb.coordinator.write;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.agoradb.catalog.Catalog;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.StridedPlan;
import org.agoradb.core.schema.Definitions;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.time.Timestamp;
import org.agoradb.transactions.Answers;
import org.agoradb.transactions.Transactions;
import org.agoradb.transactions.Viewpoint;
import org.jspecify.annotations.Nullable;

/** What an open transaction has read, and at which time, while fragments change hands around it. */
final class View {
    private final Catalog catalog;
    private final Viewpoint viewpoint;
    private final Map<FragmentId, Fragment> read = new HashMap<>();
    private @Nullable Definitions atFirstRead;

    View(Transactions transactions, Catalog catalog) {
        this.catalog = catalog;
        this.viewpoint = transactions.viewpoint(this::hasChangedHands);
    }

    Timestamp forReading(StridedPlan plan, Timestamp holdersClock) {
        requireNoPromotion();
        Definitions definitions = catalog.definitions();
        if (atFirstRead == null) {
            atFirstRead = definitions;
        }
        Map<SiteId, Set<FragmentId>> reads = new HashMap<>();
        for (Scan scan :
                plan.tasks().stream().flatMap(task -> task.scans().stream()).toList()) {
            for (FragmentId id : scan.fragmentIds()) {
                Fragment fragment = find(definitions, id).orElseThrow(() -> Problem.STALE.with(scan.name()));
                read.putIfAbsent(id, fragment);
                reads.computeIfAbsent(catalog.currentHolder(fragment), unused -> new HashSet<>())
                        .add(id);
            }
        }
        return Answers.await(viewpoint.forReading(reads, holdersClock));
    }

    /** A promotion has no hand-over, so the survivor may disagree with what was read before it. */
    void requireNoPromotion() {
        read.forEach((id, then) -> catalog.definitions().table(id.table()).ifPresent(table -> {
            if (table.placement().fragments().stream()
                    .anyMatch(now -> now.isPromotedSince(then) && now.overlaps(then))) {
                throw Problem.WRITE_CONFLICT.with(
                        "a copy of \"" + table.name().name() + "\" was promoted after this transaction read it");
            }
        }));
    }

    private boolean hasChangedHands(FragmentId id) {
        Optional<Long> epoch = find(catalog.definitions(), id).map(Fragment::epoch);
        return !epoch.equals(Optional.of(1L))
                && !epoch.equals(find(requireNonNull(atFirstRead), id).map(Fragment::epoch));
    }

    private static Optional<Fragment> find(Definitions definitions, FragmentId id) {
        return definitions.table(id.table()).flatMap(table -> table.placement().fragment(id.number()));
    }
}
