package org.agoradb.fragmentmarket;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.schema.Copy;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.type.HashRange;
import org.agoradb.core.type.ValueText;
import org.agoradb.core.type.Values;
import org.jspecify.annotations.Nullable;

/** Works out which fragments a table has after a change, or why it cannot be made. It asks nobody. */
record Rearrangement(TableDefinition table) {
    private static final int MOST_FRAGMENTS = 1024;

    Fragment fragment(int number) {
        return table.placement()
                .fragment(number)
                .orElseThrow(() -> Problem.NO_SUCH_FRAGMENT
                        .with(table.name().name(), number)
                        .hint("agora.fragments lists those that it has. Splitting and coalescing give new numbers."));
    }

    List<Fragment> move(int number, SiteId to) {
        Fragment old = fragment(number);
        return old.owner().equals(to) ? unchanged() : reheld(old, permitted(to), 1, copiesBut(old, to));
    }

    List<Fragment> addCopy(int number, Copy copy) {
        Fragment old = fragment(number);
        if (old.owner().equals(permitted(copy.site()))) {
            throw Problem.CANNOT_RESHAPE.with(
                    "site " + copy.site() + " owns fragment " + number + ", so it needs no copy");
        }
        List<Copy> copies = Stream.concat(copiesBut(old, copy.site()).stream(), Stream.of(copy))
                .toList();
        return old.copies().contains(copy) ? unchanged() : reheld(old, old.owner(), 1, copies);
    }

    List<Fragment> dropCopy(int number, SiteId at) {
        Fragment old = fragment(number);
        return reheld(old, old.owner(), 1, copiesBut(old, copy(old, at).site()));
    }

    /** The other copies may have commits that a lagging one lacks, so they cannot follow it. */
    List<Fragment> promote(int number, SiteId at) {
        Fragment old = fragment(number);
        return reheld(old, at, Fragment.PROMOTION, copy(old, at).isCurrent() ? copiesBut(old, at) : List.of());
    }

    Copy copy(Fragment fragment, SiteId at) {
        return fragment.copyAt(at)
                .orElseThrow(() -> Problem.NO_SUCH_COPY
                        .with(at, fragment.number(), table.name().name())
                        .hint(
                                fragment.owner().equals(at)
                                        ? "That site is its owner."
                                        : "agora.fragments lists the copies."));
    }

    /** {@code median} is asked for a range's middle key, and {@code numbers} for the first of two new numbers. */
    List<Fragment> split(int number, Optional<Object> at, Supplier<Optional<Object>> median, IntSupplier numbers) {
        Fragment old = fragment(number);
        if (unchanged().size() >= MOST_FRAGMENTS) {
            throw Problem.PAST_LIMIT.with("a table may have at most " + MOST_FRAGMENTS + " fragments");
        }
        Object point = splitPoint(old, at, median);
        if (!old.covers(point) || (old.lower() != null && Values.compare(point, old.lower()) == 0)) {
            throw Problem.BAD_ARGUMENT.with("fragment " + number + " cannot be split at " + ValueText.format(point)
                    + ", which is not inside its range [" + bound(old.lower()) + ", " + bound(old.upper()) + ")");
        }
        int first = numbers.getAsInt();
        return replacing(List.of(
                new Fragment(first, old.lower(), point, old.owner(), old.epoch() + 1, old.copies()),
                new Fragment(first + 1, point, old.upper(), old.owner(), old.epoch() + 1, old.copies())));
    }

    private Object splitPoint(Fragment fragment, Optional<Object> at, Supplier<Optional<Object>> median) {
        return switch (table.placement().scheme()) {
            case SINGLE ->
                throw Problem.CANNOT_RESHAPE
                        .with("table \"" + table.name().name() + "\" has no fragment column to split it by")
                        .hint("Copy it into a table with a FRAGMENT BY clause.");
            case RANGE ->
                at.or(median)
                        .orElseThrow(() -> Problem.CANNOT_RESHAPE
                                .with("fragment " + fragment.number()
                                        + " has too few different keys to find their middle")
                                .hint("Say where with AT (value)."));
            case HASH -> {
                HashRange hashes = fragment.hashRange();
                if (hashes.to() - hashes.from() < 2) {
                    throw Problem.CANNOT_RESHAPE.with("fragment " + fragment.number() + " holds a single hash");
                }
                yield (hashes.from() + hashes.to()) / 2;
            }
        };
    }

    /** A site with a copy of any of them gets a copy of the whole, on the most current of its terms. */
    List<Fragment> coalesce(List<Integer> named, IntSupplier number) {
        Set<Fragment> parts = named.stream().map(this::fragment).collect(toSet());
        List<Fragment> ordered = unchanged().stream().filter(parts::contains).toList();
        if (parts.size() < 2 || parts.size() < named.size()) {
            throw Problem.BAD_ARGUMENT.with("COALESCE FRAGMENTS takes two or more different fragments");
        } else if (Collections.indexOfSubList(unchanged(), ordered) < 0) {
            throw Problem.CANNOT_RESHAPE
                    .with("only neighbouring fragments can be coalesced")
                    .hint("In the order of their ranges, the fragments are "
                            + unchanged().stream().map(Fragment::number).toList() + ".");
        }
        SiteId owner = fragment(named.get(0)).owner();
        Map<SiteId, Copy> copies = new TreeMap<>();
        ordered.stream()
                .flatMap(part -> copiesBut(part, owner).stream())
                .forEach(copy -> copies.merge(
                        copy.site(),
                        copy,
                        BinaryOperator.minBy(comparing(terms -> terms.refresh().orElse(Duration.ZERO)))));
        long epoch = ordered.stream().mapToLong(Fragment::epoch).max().orElseThrow() + 1;
        return replacing(List.of(new Fragment(
                number.getAsInt(),
                ordered.get(0).lower(),
                ordered.get(ordered.size() - 1).upper(),
                owner,
                epoch,
                List.copyOf(copies.values()))));
    }

    List<Fragment> unchanged() {
        return table.placement().fragments();
    }

    private SiteId permitted(SiteId site) {
        if (!table.placement().permits(site)) {
            throw Problem.RESTRICTED.with(
                    table.name().name(), new TreeSet<>(table.placement().permitted()), site);
        }
        return site;
    }

    private List<Fragment> reheld(Fragment old, SiteId owner, long epochs, List<Copy> copies) {
        return replacing(
                List.of(new Fragment(old.number(), old.lower(), old.upper(), owner, old.epoch() + epochs, copies)));
    }

    private List<Fragment> replacing(List<Fragment> made) {
        return table.placement().updated(made).fragments();
    }

    private static List<Copy> copiesBut(Fragment fragment, SiteId site) {
        return fragment.copies().stream()
                .filter(copy -> !copy.site().equals(site))
                .toList();
    }

    private static String bound(@Nullable Object key) {
        return key == null ? "unbounded" : ValueText.format(key);
    }
}
