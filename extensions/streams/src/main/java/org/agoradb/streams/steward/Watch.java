package org.agoradb.streams.steward;

import com.google.protobuf.ByteString;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.agoradb.coordinator.write.Rows;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.wire.EncodedRow;
import org.agoradb.proto.HostReport;
import org.agoradb.streams.host.Run;
import org.jspecify.annotations.Nullable;

/** The rows of a {@code SELECT STREAM}. */
final class Watch implements Rows {
    private final Run run;
    private final Meter meter;
    private Iterator<ByteString> batch = Collections.emptyIterator();
    private long left;
    private long late;
    private long told;

    Watch(Run run, Meter meter, long limit) {
        this.run = run;
        this.meter = meter;
        this.left = limit;
    }

    @Override
    public @Nullable List<@Nullable Object> next() {
        if (left == 0) {
            return null;
        }
        while (!batch.hasNext()) {
            HostReport report = run.next();
            meter.note(report);
            late += report.getLateCount();
            batch = report.getResultsList().iterator();
        }
        left--;
        return new EncodedRow(batch.next().toByteArray());
    }

    @Override
    public boolean mayPause() {
        return !batch.hasNext();
    }

    @Override
    public boolean isEndless() {
        return true;
    }

    /** One each time that the count has doubled, since a client may never clear them. */
    @Override
    public List<AgoraException> takeWarnings() {
        if (late == 0 || late < 2 * told) {
            return List.of();
        }
        told = late;
        return List.of(Problem.LATE_EVENTS.with(late == 1 ? "1 event" : late + " events"));
    }

    @Override
    public void close() {
        try (meter) {
            run.close();
        }
    }
}
