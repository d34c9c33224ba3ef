package org.agoradb.yellowpages;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.grpc.stub.StreamObserver;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.agoradb.core.error.Problem;
import org.agoradb.core.wire.Unary;
import org.agoradb.proto.Advertisements;
import org.agoradb.proto.Batch;
import org.agoradb.proto.BrowseRequest;
import org.agoradb.proto.Listing;
import org.agoradb.proto.Listings;
import org.agoradb.proto.Renewal;
import org.agoradb.proto.Renewed;
import org.agoradb.proto.Replica;
import org.agoradb.proto.Replicated;
import org.agoradb.proto.SearchRequest;
import org.agoradb.proto.SearchResult;
import org.agoradb.proto.YellowPagesGrpc;

/** Hands each call to the part that answers it. */
final class PagesService extends YellowPagesGrpc.YellowPagesImplBase {
    private final Directory directory;
    private final Gossip gossip;
    private final Backbone backbone;
    private final Consumer<Batch> batches;
    private final Supplier<Advertisements> own;

    PagesService(
            Directory directory,
            Gossip gossip,
            Backbone backbone,
            Consumer<Batch> batches,
            Supplier<Advertisements> own) {
        this.directory = directory;
        this.gossip = gossip;
        this.backbone = backbone;
        this.batches = batches;
        this.own = own;
    }

    @Override
    public void gossip(Listings heard, StreamObserver<Listings> answer) {
        Unary.reply(answer, () -> completedFuture(gossip.answer(heard)));
    }

    @Override
    public void browse(BrowseRequest request, StreamObserver<Advertisements> answer) {
        Unary.reply(answer, () -> completedFuture(own.get()));
    }

    @Override
    public void renew(Renewal renewal, StreamObserver<Renewed> answer) {
        Unary.reply(answer, () -> {
            admit(renewal.getFederation(), renewal.getListing());
            return backbone.renew(renewal);
        });
    }

    @Override
    public void replicate(Replica replica, StreamObserver<Replicated> answer) {
        Unary.reply(answer, () -> {
            admit(replica.getFederation(), replica.getServer());
            return completedFuture(backbone.replicate(replica));
        });
    }

    @Override
    public void push(Batch batch, StreamObserver<Batch.Taken> answer) {
        Unary.reply(answer, () -> {
            directory.membership().requireFederation(batch.getFederation(), batch.getServer());
            batches.accept(batch);
            return completedFuture(Batch.Taken.getDefaultInstance());
        });
    }

    @Override
    public void search(SearchRequest request, StreamObserver<SearchResult> answer) {
        Unary.reply(answer, () -> {
            directory.membership().requireFederation(request.getFederation(), request.getSite());
            return completedFuture(backbone.search(request));
        });
    }

    private void admit(String federation, Listing sender) {
        directory.membership().requireFederation(federation, sender.getSite());
        if (sender.getSite().isEmpty()
                || sender.getAddress().isEmpty()
                || sender.getIdentity().isEmpty()) {
            throw Problem.MALFORMED_MESSAGE.with("a listing without a name, an address or an identity");
        }
    }
}
