package org.agoradb.catalog;

import com.google.common.collect.Iterables;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.OptionalLong;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.proto.CataloguingGrpc;
import org.agoradb.proto.Reservation;
import org.agoradb.transactions.Answers;

/** Asks the sites that answer for a table's numbers for some of them. Each method gives the first. */
public final class Reservations {
    private final Catalog catalog;

    Reservations(Catalog catalog) {
        this.catalog = catalog;
    }

    /** The identity counter goes with the table's first fragment, and with that fragment's always-current copies. */
    public long identities(TableDefinition table, long count) {
        Fragment keeper = table.placement().fragments().get(0);
        long first = ofHolder(keeper.owner(), keeper, CataloguingGrpc.CataloguingStub::reserve, table, count)
                .getFirst();
        for (SiteId copy : count == 0 ? List.<SiteId>of() : Iterables.skip(keeper.currentHolders(), 1)) {
            ofHolder(copy, keeper, CataloguingGrpc.CataloguingStub::raiseCounter, table, first + count);
        }
        return first;
    }

    /** Empty if no site that has the count answers, or if this site is not trusted with it. */
    public OptionalLong identitiesTaken(TableDefinition table) {
        Fragment keeper = table.placement().fragments().get(0);
        for (SiteId holder : table.trusts(catalog.self()) ? keeper.currentHolders() : List.<SiteId>of()) {
            try {
                if (catalog.locator().isUp(holder)) {
                    return OptionalLong.of(
                            ask(holder, CataloguingGrpc.CataloguingStub::reserve, table, keeper.number(), 0)
                                    .getFirst());
                }
            } catch (AgoraException e) {
                if (!e.is(Problem.UNREACHABLE)) {
                    throw e;
                }
            }
        }
        return OptionalLong.empty();
    }

    public long rows(TableDefinition table, Fragment fragment, long count) {
        return ofHolder(fragment.owner(), fragment, CataloguingGrpc.CataloguingStub::reserveRows, table, count)
                .getFirst();
    }

    public int fragments(TableDefinition table, int count) {
        int greatest = table.placement().fragments().stream()
                .mapToInt(Fragment::number)
                .max()
                .orElseThrow();
        SiteId authority = catalog.directory().authority(table.name().schema());
        return (int) ask(authority, CataloguingGrpc.CataloguingStub::reserveFragments, table, greatest, count)
                .getFirst();
    }

    private interface Call<T> {
        void make(CataloguingGrpc.CataloguingStub stub, Reservation reservation, StreamObserver<T> answer);
    }

    private <T> T ofHolder(SiteId holder, Fragment fragment, Call<T> call, TableDefinition table, long count) {
        try {
            return ask(holder, call, table, fragment.number(), count);
        } catch (AgoraException e) {
            throw WayOut.added(e, WayOut.without(holder, table, fragment));
        }
    }

    private <T> T ask(SiteId site, Call<T> call, TableDefinition table, int fragment, long count) {
        Reservation reservation = Reservation.newBuilder()
                .setTable(table.id().toString())
                .setFragment(fragment)
                .setCount(count)
                .build();
        return Answers.await(Answers.<T>from(site, answer -> call.make(catalog.stub(site), reservation, answer)));
    }
}
