package org.agoradb.transactions;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.time.Timestamp;
import org.agoradb.proto.UnsettledList;

/** An operator's view of the transactions that are open or in doubt, and the means to settle one by hand. */
public final class Oversight {
    /** A transaction's part at one site. Once prepared, it waits for its home however long that takes. */
    public record Unsettled(TransactionId transaction, SiteId site, Optional<Timestamp> preparedAt) {}

    private final GrpcTransport transport;
    private final Supplier<List<SiteId>> sitesUp;

    Oversight(GrpcTransport transport, Supplier<List<SiteId>> sitesUp) {
        this.transport = transport;
        this.sitesUp = sitesUp;
    }

    /** What the sites that this one knows, and that answer, have unsettled. */
    public List<Unsettled> list() {
        return list(sitesUp.get());
    }

    private List<Unsettled> list(List<SiteId> sites) {
        return Answers.await(Answers.all(sites.stream().map(this::list).toList())).stream()
                .flatMap(List::stream)
                .toList();
    }

    /** Decides a transaction in place of its home, on the operator's word that the home is gone for good. Any of {@code sites} may have a part in it. */
    public void settle(String name, boolean commit, List<SiteId> sites) {
        List<Unsettled> branches = list(sites).stream()
                .filter(branch -> branch.transaction().toString().equals(name))
                .toList();
        if (branches.isEmpty()) {
            throw Problem.NO_SUCH_OBJECT
                    .with("transaction", name)
                    .hint("agora.transactions lists those that are unsettled.");
        }
        TransactionId id = branches.get(0).transaction();
        requireHomeGone(id);
        Outcome outcome = commit
                ? new Outcome.Committed(branches.stream().map(Oversight::vote).reduce(Timestamp.ORIGIN, Timestamp::max))
                : new Outcome.Aborted();
        Answers.await(Answers.all(branches.stream()
                .map(branch -> transport.settle(branch.site(), id, outcome))
                .toList()));
    }

    /** Nobody else may settle a transaction while its home answers. */
    public void requireHomeGone(TransactionId id) {
        if (Answers.await(transport.inquire(id).handle((outcome, silent) -> silent == null))) {
            throw Problem.CANNOT_SETTLE.with(id, "its home is up, and will settle it");
        }
    }

    private static Timestamp vote(Unsettled branch) {
        return branch.preparedAt()
                .orElseThrow(() -> Problem.CANNOT_SETTLE.with(
                        branch.transaction(), "site " + branch.site() + " has not prepared it"));
    }

    private CompletableFuture<List<Unsettled>> list(SiteId site) {
        return transport
                .listUnsettled(site)
                .exceptionally(silent -> UnsettledList.getDefaultInstance())
                .thenApply(list -> list.getBranchesList().stream()
                        .map(branch -> new Unsettled(
                                Messages.decode(branch.getTransaction()),
                                site,
                                branch.hasPreparedAt()
                                        ? Optional.of(new Timestamp(
                                                branch.getPreparedAt().getTime()))
                                        : Optional.empty()))
                        .toList());
    }
}
