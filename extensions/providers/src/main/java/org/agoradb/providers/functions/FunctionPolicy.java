package org.agoradb.providers.functions;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.agoradb.core.config.Memory;
import org.agoradb.core.config.Section;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Durations;
import org.agoradb.core.plan.Routine;

/**
 * The {@code [functions]} section of {@code site.toml}.
 *
 * @param accept the publishers whose functions may run here; empty for every site of the federation
 * @param memory the bytes that one running function may hold
 * @param timeout for one call
 */
public record FunctionPolicy(Optional<Set<SiteId>> accept, long memory, Duration timeout) {
    public static final FunctionPolicy USUAL = new FunctionPolicy(Optional.empty(), 32 << 20, Duration.ofSeconds(10));

    private static final long MOST_MEMORY = 1 << 30;

    public static FunctionPolicy in(Section top) {
        return top.section("functions", "accept", "memory", "timeout")
                .map(section -> new FunctionPolicy(
                        section.sites("accept"),
                        section.text("memory")
                                .map(text -> memory(section, text))
                                .orElse(USUAL.memory),
                        section.text("timeout")
                                .map(text -> timeout(section, text))
                                .orElse(USUAL.timeout)))
                .orElse(USUAL);
    }

    /** Why a site with this policy will not run a routine, if it will not. */
    Optional<String> objection(Routine routine, SiteId self) {
        SiteId publisher = routine.licence().publisher();
        if (accept.filter(sites -> !sites.contains(publisher)).isPresent()) {
            return Optional.of("it does not accept functions from " + publisher + ", such as " + routine.name());
        } else if (!routine.licence().trusts(self)) {
            return Optional.of(publisher + " does not trust it with function " + routine.name());
        }
        return routine.code().memory() > memory
                ? Optional.of("function " + routine.name() + " needs "
                        + routine.code().memory() + " bytes of memory, and it allows " + memory)
                : Optional.empty();
    }

    private static long memory(Section section, String text) {
        long bytes = Memory.size(text, why -> section.mistake("memory", why));
        if (bytes > MOST_MEMORY) {
            throw section.mistake("memory", "'" + text + "' is more than a function can have: the most is 1GiB");
        }
        return bytes;
    }

    private static Duration timeout(Section section, String text) {
        return Durations.parse(text)
                .filter(duration -> duration.toMillis() > 0)
                .orElseThrow(() -> section.mistake(
                        "timeout", "'" + text + "' is not a duration of a millisecond or more, such as 10s"));
    }
}
