package org.agoradb.coordinator.market;

import com.google.common.collect.Maps;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.agoradb.broker.Round;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Refusal;
import org.agoradb.core.plan.Task;

/**
 * The sites that an auction is to keep from some work, since they have failed at it.
 *
 * @param absent the sites that are not even asked, each with the reason
 */
record Bans(Map<SiteId, String> absent, List<Ban> partial) {
    static final Bans NONE = new Bans(Map.of(), List.of());

    record Ban(SiteId site, Predicate<Task> tasks, String reason) {}

    Bans absent(Map<SiteId, String> more) {
        Map<SiteId, String> all = new HashMap<>(more);
        all.putAll(absent);
        return new Bans(all, partial);
    }

    Bans silent(Set<SiteId> sites) {
        return absent(Maps.toMap(
                sites,
                site -> Problem.UNREACHABLE.with(site, "it does not answer").getMessage()));
    }

    /** The site may still scan other fragments, which perhaps no other site has. */
    Bans fromWorkLike(Task late, SiteId site, String reason) {
        return and(new Ban(
                site,
                task -> task.holder().isEmpty() || !Collections.disjoint(task.fragments(), late.fragments()),
                reason));
    }

    Bans fromTakingRows(SiteId site, String reason) {
        return and(new Ban(site, task -> !task.inputs().isEmpty(), reason));
    }

    /** Turns the bids that are banned into refusals. */
    void applyTo(Round round, List<Task> tasks) {
        if (absent.isEmpty() && partial.isEmpty()) {
            return;
        }
        for (Task task : tasks) {
            for (Bid bid : round.bids(task.id())) {
                bid.chain().stream()
                        .flatMap(site -> reasons(site, task))
                        .findFirst()
                        .ifPresent(reason -> round.withdraw(new Refusal(task.id(), bid.site(), reason)));
            }
        }
    }

    private Stream<String> reasons(SiteId site, Task task) {
        return Stream.concat(
                Stream.ofNullable(absent.get(site)),
                partial.stream()
                        .filter(ban -> ban.site.equals(site) && ban.tasks.test(task))
                        .map(Ban::reason));
    }

    private Bans and(Ban ban) {
        return new Bans(absent, Stream.concat(partial.stream(), Stream.of(ban)).toList());
    }
}
