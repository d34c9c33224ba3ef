package org.agoradb.coordinator.system;

import com.google.common.collect.ImmutableMap;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.agoradb.catalog.Exhibit;
import org.agoradb.catalog.Holdings;
import org.agoradb.catalog.Locator;
import org.agoradb.catalog.Topic;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Money;
import org.agoradb.proto.Advertisement;
import org.agoradb.proto.TopicSpec;
import org.agoradb.yellowpages.Attributes;
import org.agoradb.yellowpages.Condition;
import org.agoradb.yellowpages.Member;
import org.agoradb.yellowpages.Posting;
import org.agoradb.yellowpages.Rule;
import org.agoradb.yellowpages.YellowPages;

/** Joins the catalog to the yellow pages: what a site answers for becomes advertisements, and topics become rules. */
public record PagesLocator(YellowPages pages) implements Locator {
    private static final Map<TopicSpec.Kind, String> ATTRIBUTES = ImmutableMap.of(
            TopicSpec.Kind.AUTHORITY,
            "authority",
            TopicSpec.Kind.SCHEMA,
            "schema",
            TopicSpec.Kind.ID,
            "id",
            TopicSpec.Kind.READS,
            "reads");

    /** Rows are counted to the power of two below, so that an advertisement changes only when a plan might. */
    public static List<Advertisement> advertisements(SiteId self, Holdings holdings, Money perGigabyte) {
        List<Advertisement> all = new ArrayList<>();
        for (Exhibit exhibit : Exhibit.at(self, holdings)) {
            Advertisement.Builder data =
                    Advertisement.newBuilder().setKind(Advertisement.Kind.DATA).setName(exhibit.name());
            for (Topic topic : exhibit.topics()) {
                Optional.ofNullable(ATTRIBUTES.get(topic.kind()))
                        .ifPresent(name -> data.addAttributes(Attributes.of(name, topic.value())));
            }
            if (exhibit.version() > 0) {
                data.addAttributes(Attributes.of("version", (double) exhibit.version()));
            }
            if (exhibit.epoch() > 0) {
                data.addAttributes(Attributes.of("epoch", (double) exhibit.epoch()))
                        .setPriceMicros(perGigabyte.micros());
            }
            exhibit.rows()
                    .ifPresent(rows -> data.addAttributes(Attributes.of("rows", (double) Long.highestOneBit(rows))));
            all.add(data.build());
        }
        return all;
    }

    @Override
    public List<SiteId> sitesUp() {
        return pages.directory().sitesUp();
    }

    @Override
    public boolean isSmall() {
        return pages.directory().isSmall();
    }

    @Override
    public boolean isUp(SiteId site) {
        return pages.directory().isUp(site);
    }

    @Override
    public List<SiteId> everySiteUp() {
        return pages.searches().everyone().stream()
                .filter(Member::up)
                .map(Member::site)
                .toList();
    }

    @Override
    public List<SiteId> witnesses() {
        return isSmall()
                ? sitesUp()
                : pages.directory().servers().stream().filter(this::isUp).toList();
    }

    @Override
    public Set<SiteId> advertisers(Set<Topic> topics, Set<Topic> followed) {
        return pages.searches().advertisements(rules(topics), rules(followed)).stream()
                .map(Posting::site)
                .collect(Collectors.toSet());
    }

    @Override
    public Set<Topic> news() {
        Set<Topic> topics = new HashSet<>();
        for (Advertisement changed : pages.takeNews()) {
            if (changed.getKind() == Advertisement.Kind.DATA) {
                topics.add(new Topic(TopicSpec.Kind.NAME, changed.getName()));
                ATTRIBUTES.forEach((kind, name) ->
                        Attributes.texts(changed, name).forEach(value -> topics.add(new Topic(kind, value))));
            }
        }
        return topics;
    }

    @Override
    public CompletableFuture<?> advertise() {
        return isSmall() ? CompletableFuture.completedFuture(null) : pages.publish();
    }

    private static Set<Rule> rules(Set<Topic> topics) {
        Condition data = new Condition.Is("kind", "data");
        return topics.stream()
                .map(topic -> topic.kind() == TopicSpec.Kind.EVERYTHING
                        ? Rule.of(data)
                        : Rule.of(data, new Condition.Is(ATTRIBUTES.getOrDefault(topic.kind(), "name"), topic.value())))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }
}
