package org.agoradb.catalog;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.grpc.stub.StreamObserver;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.wire.Unary;
import org.agoradb.proto.CataloguingGrpc;
import org.agoradb.proto.ListingRequest;
import org.agoradb.proto.ListingSpec;
import org.agoradb.proto.Notice;
import org.agoradb.proto.Reservation;
import org.agoradb.proto.Reserved;
import org.agoradb.transactions.Transactions;

/** Answers other sites' questions about this site's holdings. */
final class CatalogService extends CataloguingGrpc.CataloguingImplBase {
    private final SiteId self;
    private final Holdings holdings;
    private final Transactions transactions;
    private final Supplier<CompletableFuture<?>> onNotice;

    CatalogService(SiteId self, Holdings holdings, Transactions transactions, Supplier<CompletableFuture<?>> onNotice) {
        this.self = self;
        this.holdings = holdings;
        this.transactions = transactions;
        this.onNotice = onNotice;
    }

    /** An amendment that stays in doubt hides nothing else: its tables refuse reads and writes until it is settled. */
    @Override
    public void describe(ListingRequest request, StreamObserver<ListingSpec> answer) {
        Unary.reply(
                answer,
                () -> transactions
                        .freshDefinitions()
                        .handle((fresh, inDoubt) -> Listing.describe(self, holdings, request)));
    }

    @Override
    public void notify(Notice notice, StreamObserver<Notice> answer) {
        Unary.reply(answer, () -> onNotice.get().thenApply(done -> notice));
    }

    @Override
    public void reserve(Reservation reservation, StreamObserver<Reserved> answer) {
        reply(answer, () -> holdings.numbering().reserveIdentities(table(reservation), reservation.getCount()));
    }

    @Override
    public void raiseCounter(Reservation reservation, StreamObserver<Notice> answer) {
        Unary.reply(answer, () -> {
            holdings.numbering().copyIdentitiesTaken(table(reservation), reservation.getCount());
            return completedFuture(Notice.getDefaultInstance());
        });
    }

    @Override
    public void reserveRows(Reservation reservation, StreamObserver<Reserved> answer) {
        reply(
                answer,
                () -> holdings.numbering()
                        .reserveRows(
                                new FragmentId(table(reservation), reservation.getFragment()),
                                Math.toIntExact(reservation.getCount())));
    }

    @Override
    public void reserveFragments(Reservation reservation, StreamObserver<Reserved> answer) {
        reply(
                answer,
                () -> holdings.numbering()
                        .reserveFragments(table(reservation), reservation.getFragment(), reservation.getCount()));
    }

    private static TableId table(Reservation reservation) {
        return TableId.parse(reservation.getTable());
    }

    private static void reply(StreamObserver<Reserved> answer, LongSupplier first) {
        Unary.reply(
                answer,
                () -> completedFuture(
                        Reserved.newBuilder().setFirst(first.getAsLong()).build()));
    }
}
