package org.agoradb.catalog;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.schema.Fragment;

/**
 * A schema, view or table that a site answers for, as it may be advertised.
 *
 * @param epoch the greatest of a table's fragments
 * @param rows of the site's fragments; empty unless they are of a table that any site may see
 */
public record Exhibit(String name, List<Topic> topics, long version, long epoch, OptionalLong rows) {
    /** A table is left to its holders, or the authority on a schema that many sites use would show all their tables. */
    public static List<Exhibit> at(SiteId self, Holdings holdings) {
        Stream<Exhibit> schemas = holdings.register().authorities().entrySet().stream()
                .filter(schema -> schema.getValue().equals(self))
                .map(Map.Entry::getKey)
                .sorted()
                .map(schema -> new Exhibit(schema, List.of(Topic.authority(schema)), 0, 0, OptionalLong.empty()));
        Stream<Exhibit> relations = holdings.register().relations().stream()
                .filter(relation -> relation.table().isPresent()
                        ? relation.holders().anyMatch(self::equals)
                        : self.equals(holdings.register()
                                .authorities()
                                .get(relation.name().schema())))
                .map(relation -> of(relation, self, holdings))
                .sorted(Comparator.comparing(Exhibit::name));
        return Stream.concat(schemas, relations).toList();
    }

    private static Exhibit of(Versioned relation, SiteId self, Holdings holdings) {
        boolean open = relation.table()
                .filter(table -> table.placement().permitted().isEmpty()
                        && table.access().trust().isEmpty())
                .isPresent();
        return new Exhibit(
                relation.name().toString(),
                Topic.of(relation).toList(),
                relation.version(),
                relation.fragments().mapToLong(Fragment::epoch).max().orElse(0),
                open
                        ? OptionalLong.of(relation.fragmentsAt(self).stream()
                                .mapToLong(fragment -> holdings.of(fragment).rows())
                                .sum())
                        : OptionalLong.empty());
    }
}
