package org.agoradb.providers.functions;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.agoradb.catalog.Catalog;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.schema.Definitions;
import org.agoradb.core.schema.FunctionDefinition;

/** Holds the shelf against the catalog: which of its routines still stand, and which can go. */
public final class Stocktaker {
    /** How often {@link #tick} should be called. */
    public static final Duration TICK = Duration.ofSeconds(2);

    /** Longer than a function takes to reach the catalog, or a query that was planned for it takes to start. */
    private static final Duration GRACE = Duration.ofMinutes(10);

    private final SiteId self;
    private final Shelf shelf;
    private final Catalog catalog;
    private final InstantSource wall;
    private final Map<Routine, Instant> missedSince = new HashMap<>();
    private volatile List<Routine> published = List.of();

    public Stocktaker(SiteId self, Shelf shelf, Catalog catalog, InstantSource wall) {
        this.self = self;
        this.shelf = shelf;
        this.catalog = catalog;
        this.wall = wall;
    }

    /** This site's own, by name. */
    public List<Routine> published() {
        return published;
    }

    /** It may wait for other sites. */
    public void tick() {
        Set<Routine> kept = shelf.routines();
        Set<Routine> standing = kept.isEmpty()
                ? kept
                : catalog.resolve(definitions -> kept.stream()
                        .filter(routine -> stands(routine, definitions))
                        .collect(toSet()));
        published = standing.stream()
                .filter(this::isOwn)
                .sorted(comparing(routine -> routine.name().toString()))
                .toList();
        Set<Routine> missed = Sets.difference(kept, standing);
        missedSince.keySet().retainAll(missed);
        Instant now = wall.instant();
        for (Routine routine : missed) {
            if (missedSince.computeIfAbsent(routine, same -> now).plus(GRACE).isBefore(now)) {
                missedSince.remove(routine);
                if (!isOwn(routine) || isSurelyGone(routine)) {
                    shelf.remove(routine);
                }
            }
        }
    }

    /** The publisher may have the only copy, so it takes the word of none but the schema's authority. */
    private boolean isSurelyGone(Routine routine) {
        SiteId authority = catalog.authorities().get(routine.name().schema());
        return authority != null
                && catalog.sitesAnswering().contains(authority)
                && !stands(routine, catalog.definitions());
    }

    private boolean isOwn(Routine routine) {
        return routine.licence().publisher().equals(self);
    }

    private static boolean stands(Routine routine, Definitions definitions) {
        return FunctionDefinition.find(routine.name(), definitions)
                .filter(function -> function.routine().equals(routine))
                .isPresent();
    }
}
