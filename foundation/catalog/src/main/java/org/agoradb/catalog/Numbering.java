package org.agoradb.catalog;

import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.storage.Fragments;

/** Hands out the numbers for which a site answers: identity values, row ids and fragments' numbers. */
public final class Numbering {
    /** A row id has 19 bits for the number of its fragment. */
    private static final long MOST_FRAGMENT_NUMBERS = (1 << 19) - 1;

    private final SiteId self;
    private final Holdings holdings;
    private final Counters counters;
    private final Fragments fragments;

    Numbering(SiteId self, Holdings holdings, Counters counters, Fragments fragments) {
        this.self = self;
        this.holdings = holdings;
        this.counters = counters;
        this.fragments = fragments;
    }

    /** How many identity numbers this site knows to be taken. It travels with a fragment's feed. */
    public long identitiesTaken(TableId table) {
        return counters.reserved(table);
    }

    public void noteIdentitiesTaken(TableId table, long taken) {
        counters.raise(table, taken);
    }

    long reserveIdentities(TableId table, long count) {
        if (count == 0) {
            // An always-current copy can say too, since it hears of each number before a row has it.
            holdings.requireCurrent(new FragmentId(
                    table, table(table).placement().fragments().get(0).number()));
            return counters.reserved(table);
        }
        long first = counters.reserve(table(table).id(), count);
        requireKeeper(table, true);
        return first;
    }

    void copyIdentitiesTaken(TableId table, long taken) {
        counters.raise(table(table).id(), taken);
        requireKeeper(table, false);
    }

    /** Comes after the counter is written: if no hand-over has begun by then, the next one takes the new count along. */
    private void requireKeeper(TableId id, boolean keeper) {
        holdings.arrivals().requireUnpledged(id);
        Fragment first = table(id).placement().fragments().get(0);
        holdings.requireCurrent(new FragmentId(id, first.number()));
        if (first.owner().equals(self) != keeper) {
            throw Problem.STALE.with(table(id).name());
        }
    }

    long reserveRows(FragmentId fragment, int count) {
        TableDefinition table = table(fragment.table());
        if (!holdings.served(fragment).owner().equals(self)) {
            throw Problem.STALE.with(table.name());
        }
        return fragments.reserveRows(fragment, table, count);
    }

    long reserveFragments(TableId table, int greatest, long count) {
        long first = counters.reserveFragments(table(table).id(), greatest, count);
        if (first + count > MOST_FRAGMENT_NUMBERS) {
            throw Problem.PAST_LIMIT.with("a table can use " + MOST_FRAGMENT_NUMBERS + " fragment numbers in its life");
        }
        return first;
    }

    private TableDefinition table(TableId id) {
        return holdings.table(id).orElseThrow(() -> Problem.STALE.with("a dropped table"));
    }
}
