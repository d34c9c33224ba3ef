package org.agoradb.streams.steward;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.agoradb.coordinator.write.Rows;
import org.agoradb.coordinator.write.StreamDesk;
import org.agoradb.coordinator.write.Written;
import org.agoradb.core.command.Command;
import org.agoradb.core.command.Reshaping;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.schema.Copy;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.Streaming;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.wire.EncodedRow;
import org.agoradb.streams.host.Hall;
import org.agoradb.streams.host.Order;
import org.agoradb.streams.host.Run;
import org.agoradb.streams.host.Venue;

/** Streams, as a site's sessions use them. */
public record Desk(Venue site, Hall hall, Till till) implements StreamDesk {
    private static final Duration PAUSE = Duration.ofMillis(50);

    @Override
    public void append(TableDefinition stream, List<EncodedRow> events, String requester, Runnable check) {
        site.leaders().append(stream, events, site.origin(requester), check);
    }

    @Override
    public Rows watch(Command.Watch query, String requester, Runnable check) {
        Streaming.Start start = site.start(query.plan(), query.startingAt(), check);
        Auction.Award terms = new Auction.Award(site.self(), hall.quote(query.plan(), site.origin(requester)));
        Meter.checkCredit(till, terms, requester);
        Run run = hall.start(
                new Order("SELECT STREAM", query.plan(), site.origin(requester), start, Order.beginning(start), false),
                check);
        return new Watch(run, new Meter(till, terms, requester, "SELECT STREAM", query.plan()), query.limit());
    }

    @Override
    public TableDefinition started(TableDefinition query, Runnable check) {
        Streaming.Standing standing = query.standing().orElseThrow();
        return query.with(
                standing.with(site.start(standing.plan(), standing.start().at(), check)));
    }

    @Override
    public Written reshape(TableDefinition stream, Reshaping change, Runnable check, Supplier<Written> work) {
        Fragment fragment = stream.placement().fragments().get(0);
        Optional<SiteId> leaving = change instanceof Reshaping.DropCopy drop
                ? fragment.copyAt(drop.at()).map(Copy::site)
                : change instanceof Reshaping.Promote promote
                        ? fragment.copyAt(promote.at()).map(heir -> fragment.owner())
                        : Optional.empty();
        if (leaving.filter(holder -> site.leaders().leadsAlone(stream, holder)).isPresent()) {
            throw Problem.CANNOT_RESHAPE
                    .with("only " + leaving.get() + " has all the events of stream \""
                            + stream.name().name() + "\"")
                    .hint("agora.streams shows when the other site is in step.");
        }
        Written written = work.get();
        while (change instanceof Reshaping.AddCopy
                && !site.leaders().locate(stream, OptionalLong.empty(), check).getMirrored()) {
            Uninterruptibles.sleepUninterruptibly(PAUSE);
        }
        return written;
    }
}
