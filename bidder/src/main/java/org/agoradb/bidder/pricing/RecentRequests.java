package org.agoradb.bidder.pricing;

import com.google.protobuf.InvalidProtocolBufferException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.agoradb.core.config.FileErrors;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.RequestLog;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The latest requests for bids and what came of each, in a file that outlasts a restart and that commands can read. */
public final class RecentRequests {
    private static final Logger LOG = LoggerFactory.getLogger(RecentRequests.class);
    private static final int FORMAT = 1;
    private static final int KEPT = 10_000;

    private final Path file;
    /** Those from before a restart are keyed by their position, as nothing more will be heard of them. */
    private final Map<Object, RequestLog.Entry> entries = new LinkedHashMap<>();

    private final Object writing = new Object();
    private boolean changed;

    /** The file is only a help to tuning, so one that cannot be read is started afresh. */
    public RecentRequests(Path file) {
        this.file = file;
        try {
            read(file).forEach(entry -> entries.put(entries.size(), entry));
        } catch (AgoraException e) {
            LOG.warn("{}. Earlier requests are forgotten.", e.getMessage());
        }
    }

    static List<RequestLog.Entry> read(Path file) {
        try {
            RequestLog log = RequestLog.parseFrom(Files.readAllBytes(file));
            if (log.getFormat() > FORMAT) {
                throw Problem.BAD_CONFIG.with(file, "it was written by a newer Agora");
            }
            return log.getEntriesList();
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (InvalidProtocolBufferException e) {
            throw Problem.BAD_CONFIG.with(file, "it is damaged");
        } catch (IOException e) {
            throw Problem.BAD_CONFIG.with(file, FileErrors.describe(e));
        }
    }

    synchronized void add(Pricing.Request request, Job job, Price answer, Optional<Offer> offer) {
        entries.put(
                request,
                entry(job, answer).setOffer(offer.map(Offer::id).orElse("")).build());
        if (entries.size() > KEPT) {
            entries.remove(entries.keySet().iterator().next());
        }
        changed = true;
    }

    /** Gives the entry as it was, unless it has been forgotten. */
    synchronized Optional<RequestLog.Entry> change(
            Pricing.Request request, UnaryOperator<RequestLog.Entry.Builder> change) {
        Optional<RequestLog.Entry> before = Optional.ofNullable(entries.get(request));
        before.ifPresent(
                entry -> entries.put(request, change.apply(entry.toBuilder()).build()));
        changed |= before.isPresent();
        return before;
    }

    void save() {
        synchronized (writing) {
            RequestLog.Builder log = RequestLog.newBuilder().setFormat(FORMAT);
            synchronized (this) {
                if (!changed) {
                    return;
                }
                changed = false;
                log.addAllEntries(entries.values());
            }
            try {
                Path draft = Files.write(
                        file.resolveSibling(file.getFileName() + ".draft"),
                        log.build().toByteArray());
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            } catch (IOException e) {
                LOG.warn("Recent requests were not saved: {}", FileErrors.describe(e));
            }
        }
    }

    static RequestLog.Entry.Builder entry(Job job, Price answer) {
        RequestLog.Entry.Builder entry = RequestLog.Entry.newBuilder()
                .setRequester(job.requester())
                .setHome(job.home().name())
                .setBuyer(job.buyer().name())
                .setWork(job.work())
                .addAllTables(job.tables())
                .addAllFragments(job.fragments())
                .setRows(job.rows())
                .setTimeSeconds(job.time().toEpochSecond(ZoneOffset.UTC))
                .setLoad(job.load())
                .setCpuSeconds(job.usage().cpuSeconds())
                .setBytesRead(job.usage().bytesRead())
                .setBytesSent(job.usage().bytesSent());
        return answer instanceof Price.Asked asked
                ? entry.setPriceMicros(asked.cost().micros())
                : entry;
    }

    static Job job(RequestLog.Entry entry) {
        return new Job(
                entry.getRequester(),
                new SiteId(entry.getHome()),
                new SiteId(entry.getBuyer()),
                entry.getWork(),
                entry.getTablesList(),
                entry.getFragmentsList(),
                entry.getRows(),
                LocalDateTime.ofEpochSecond(entry.getTimeSeconds(), 0, ZoneOffset.UTC),
                entry.getLoad(),
                new Job.Usage(entry.getCpuSeconds(), entry.getBytesRead(), entry.getBytesSent()));
    }
}
