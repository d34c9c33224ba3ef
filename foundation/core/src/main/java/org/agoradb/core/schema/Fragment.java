package org.agoradb.core.schema;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.type.Bounds;
import org.agoradb.core.type.HashRange;
import org.agoradb.core.type.Values;
import org.jspecify.annotations.Nullable;

/**
 * A range of a table's keys, or of their hashes, and the sites that hold it.
 *
 * @param lower the least key or hash in it; null for no bound
 * @param upper the least key or hash beyond it; null for no bound
 * @param epoch greater than that of every earlier arrangement of any part of its range
 */
public record Fragment(
        int number, @Nullable Object lower, @Nullable Object upper, SiteId owner, long epoch, List<Copy> copies) {
    /** A promotion raises the epoch by this much, so that it outranks whatever the former owner did unheard. */
    public static final long PROMOTION = 1L << 32;

    public Fragment(int number, @Nullable Object lower, @Nullable Object upper, SiteId owner, long epoch) {
        this(number, lower, upper, owner, epoch, List.of());
    }

    /** Whether a key, or a hash, lies in it. A NULL key belongs to the lowest range. */
    public boolean covers(@Nullable Object point) {
        return new Bounds(lower, upper).covers(point);
    }

    public boolean overlaps(Fragment other) {
        return covers(other.lower) || other.covers(lower);
    }

    /** Whether another's range begins where this one's ends. */
    public boolean precedes(Fragment other) {
        return upper != null && other.lower != null && Values.compare(upper, other.lower) == 0;
    }

    public boolean isPromotedSince(Fragment earlier) {
        return epoch / PROMOTION > earlier.epoch / PROMOTION;
    }

    /** Its bounds, for a fragment of a table placed by hash. */
    public HashRange hashRange() {
        return new Bounds(lower, upper).hashes();
    }

    /** The owner, then the sites with a copy. */
    public List<SiteId> holders() {
        return Stream.concat(Stream.of(owner), copies.stream().map(Copy::site)).toList();
    }

    /** The holders that take part in every commit: the owner, then the sites with an always-current copy. */
    public List<SiteId> currentHolders() {
        return holders().stream().filter(site -> !lagsAt(site)).toList();
    }

    public Optional<Copy> copyAt(SiteId site) {
        return copies.stream().filter(copy -> copy.site().equals(site)).findFirst();
    }

    public boolean lagsAt(SiteId site) {
        return copyAt(site).filter(copy -> !copy.isCurrent()).isPresent();
    }
}
