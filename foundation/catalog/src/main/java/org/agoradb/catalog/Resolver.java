package org.agoradb.catalog;

import com.google.common.collect.Sets;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.agoradb.core.command.Command;
import org.agoradb.core.command.Definition;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.schema.Definitions;
import org.agoradb.proto.TopicSpec;

/**
 * Plans a statement against the cache. No owner would notice if a stale cache made it fail or find nothing to do, so such
 * a result stands only once the cache is known to be current.
 */
record Resolver(DirectoryCache cache, Locator locator) {
    <T> T resolve(Function<Definitions, T> planner) {
        return locator.isSmall() ? withWhole(planner) : withPart(planner);
    }

    private <T> T withWhole(Function<Definitions, T> planner) {
        if (cache.isOutdated()) {
            cache.refresh();
            return planner.apply(cache.directory());
        }
        Directory used = cache.directory();
        try {
            T planned = planner.apply(used);
            if (!needsCurrency(planned) || isCurrent(used)) {
                cache.refreshIfOld();
                return planned;
            }
        } catch (AgoraException e) {
            if (isCurrent(used)) {
                throw e;
            }
        }
        return planner.apply(cache.directory());
    }

    private boolean isCurrent(Directory used) {
        cache.refresh();
        return cache.directory().definesSameAs(used);
    }

    /** Each try shows what the statement needs next, and no topic is asked about twice. */
    private <T> T withPart(Function<Definitions, T> planner) {
        catchUp();
        Set<Topic> current = new HashSet<>();
        while (true) {
            Directory used = cache.directory();
            Consultation consulted = new Consultation(used);
            try {
                T planned = planner.apply(consulted);
                Set<Topic> fresh = cache.interests.follow(consulted.named());
                if (!learns(
                        needsCurrency(planned) ? consulted.sought(topic -> matters(topic, planned)) : fresh,
                        current,
                        used)) {
                    return planned;
                }
            } catch (AgoraException e) {
                cache.interests.follow(consulted.named());
                if (!learns(consulted.sought(topic -> topic.kind() != TopicSpec.Kind.SCHEMA), current, used)) {
                    throw e;
                }
            }
        }
    }

    private void catchUp() {
        Set<Topic> news = locator.news();
        if (cache.isOutdated()) {
            cache.refresh();
        } else if (!news.isEmpty()) {
            Set<Topic> changed = Sets.intersection(cache.interests.followed(), news);
            if (!changed.isEmpty()) {
                cache.refresh(changed, List.of());
            }
        }
    }

    /** Asks about the topics unless all are {@code current}, and gives whether the statement should be planned again. */
    private boolean learns(Set<Topic> topics, Set<Topic> current, Directory used) {
        if (!current.addAll(topics)) {
            return false;
        }
        cache.refresh(topics, List.of());
        return cache.directory().version() != used.version();
    }

    private static boolean needsCurrency(Object planned) {
        Object command = command(planned);
        return command instanceof Command.Nothing
                || command instanceof Definition
                || command instanceof Command.Reshape
                || command instanceof Command.Analyze;
    }

    /** Most statements go through a schema only to suggest a name. */
    private static boolean matters(Topic topic, Object planned) {
        return topic.kind() != TopicSpec.Kind.SCHEMA
                || command(planned) instanceof Command.Analyze
                || (command(planned) instanceof Definition.Drop drop
                        && drop.schemas().contains(topic.value()));
    }

    /** A session's planner may give no command. */
    private static Object command(Object planned) {
        return planned instanceof Optional<?> maybe && maybe.isPresent() ? maybe.get() : planned;
    }
}
