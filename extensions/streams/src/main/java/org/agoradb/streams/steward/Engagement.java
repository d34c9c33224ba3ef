package org.agoradb.streams.steward;

import io.grpc.StatusException;
import io.grpc.stub.BlockingClientCall;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.Failures;
import org.agoradb.core.wire.Peers;
import org.agoradb.proto.HostReport;
import org.agoradb.proto.HostingGrpc;
import org.agoradb.proto.HostingRequest;

/** One host's time with a continuous query, as its steward sees it. */
final class Engagement implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMillis(100);
    private static final Duration SILENCE = Duration.ofSeconds(10);

    /** Checkpoints that have come meanwhile commit as one, up to about this many bytes of results. */
    private static final long COMMIT_BYTES = 2 << 20;

    private final SiteId host;
    private final BlockingClientCall<?, HostReport> call;
    private final Books books;
    private final Status status;

    /** What the checkpoint in it covers, and what has come since. */
    private final HostReport.Builder covered = HostReport.newBuilder();

    private final HostReport.Builder open = HostReport.newBuilder();
    private long bytes;
    private long coveredAt;
    private long heardAt = System.nanoTime();

    Engagement(SiteId host, Peers peers, HostingRequest request, Books books, Status status) {
        this.host = host;
        this.call = HostingGrpc.newBlockingV2Stub(peers.channel(host)).host(request);
        this.books = books;
        this.status = status;
    }

    /** Waits a little for a report, and commits what it can. */
    Optional<HostReport> next() {
        Optional<HostReport> report = read(covered.hasCheckpoint() ? Duration.ofMillis(1) : PATIENCE);
        report.ifPresent(this::note);
        if (covered.hasCheckpoint()
                && (bytes > COMMIT_BYTES || report.isEmpty() || System.nanoTime() - coveredAt > PATIENCE.toNanos())) {
            commit();
        }
        return report;
    }

    private void note(HostReport report) {
        open.addAllResults(report.getResultsList()).addAllLate(report.getLateList());
        bytes += report.getSerializedSize();
        if (report.hasCheckpoint()) {
            coveredAt = covered.hasCheckpoint() ? coveredAt : System.nanoTime();
            covered.mergeFrom(open.build()).setCheckpoint(report.getCheckpoint());
            open.clear();
        }
    }

    private void commit() {
        books.commit(covered.build());
        status.reached(covered.getCheckpoint());
        covered.clear();
        bytes = 0;
        heardAt = System.nanoTime();
    }

    private Optional<HostReport> read(Duration patience) {
        try {
            HostReport report = call.read(patience.toNanos(), TimeUnit.NANOSECONDS);
            heardAt = System.nanoTime();
            return Optional.of(
                    Optional.ofNullable(report).orElseThrow(() -> Problem.UNREACHABLE.with(host, "it stopped")));
        } catch (TimeoutException e) {
            if (System.nanoTime() - heardAt > SILENCE.toNanos()) {
                throw Problem.UNREACHABLE.with(host, "it has fallen silent");
            }
            return Optional.empty();
        } catch (StatusException e) {
            // The results before a failure stand.
            if (covered.hasCheckpoint()) {
                commit();
            }
            throw Failures.fromAwaitedCall(e, host);
        } catch (InterruptedException e) {
            throw AgoraException.interrupted();
        }
    }

    @Override
    public void close() {
        call.cancel("the query is taken back", null);
    }
}
