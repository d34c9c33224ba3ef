package org.agoradb.catalog;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.grpc.stub.StreamObserver;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.proto.CataloguingGrpc;
import org.agoradb.proto.ListingRequest;
import org.agoradb.proto.ListingSpec;
import org.agoradb.proto.Notice;
import org.agoradb.proto.Reservation;
import org.agoradb.proto.Reserved;
import org.agoradb.transactions.Answers;
import org.agoradb.transactions.Transactions;

/** Answers other sites' questions about this site's holdings. */
final class CatalogService extends CataloguingGrpc.CataloguingImplBase {
    private final SiteId self;
    private final Holdings holdings;
    private final Transactions transactions;
    private final Runnable onNotice;

    CatalogService(SiteId self, Holdings holdings, Transactions transactions, Runnable onNotice) {
        this.self = self;
        this.holdings = holdings;
        this.transactions = transactions;
        this.onNotice = onNotice;
    }

    /** An amendment that stays in doubt hides nothing else: its tables refuse reads and writes until it is settled. */
    @Override
    public void describe(ListingRequest request, StreamObserver<ListingSpec> answer) {
        Answers.reply(
                answer,
                () -> transactions
                        .freshDefinitions()
                        .handle((fresh, inDoubt) -> Listing.describe(self, holdings, request)));
    }

    @Override
    public void notify(Notice notice, StreamObserver<Notice> answer) {
        onNotice.run();
        Answers.reply(answer, () -> completedFuture(notice));
    }

    @Override
    public void reserve(Reservation reservation, StreamObserver<Reserved> answer) {
        Answers.reply(
                answer,
                () -> completedFuture(Reserved.newBuilder()
                        .setFirst(holdings.reserve(TableId.parse(reservation.getTable()), reservation.getCount()))
                        .build()));
    }
}
