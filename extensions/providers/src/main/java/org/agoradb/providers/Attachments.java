package org.agoradb.providers;

import com.google.common.collect.Sets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.agoradb.catalog.Holdings;
import org.agoradb.core.access.TrustClass;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.plan.Task;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.sitemanager.source.Source;
import org.agoradb.sitemanager.source.Sources;

/** A site's sources, as its config has them now. */
public final class Attachments implements Sources, AutoCloseable {
    private final SiteId self;
    private final Holdings holdings;
    private final Map<String, Attachment> attached = new ConcurrentHashMap<>();

    /** As {@code agora.sources} shows it. */
    public record Listed(String name, String kind, Optional<String> outage, long rowsRead) {}

    public Attachments(SiteId self, Holdings holdings) {
        this.self = self;
        this.holdings = holdings;
    }

    /** Opens what is new or changed, and closes what is gone. */
    public synchronized void follow(Map<String, SourceConfig> configs) {
        for (String name : Set.copyOf(Sets.union(attached.keySet(), configs.keySet()))) {
            SourceConfig config = configs.get(name);
            Attachment old = attached.get(name);
            if (old == null || !old.config.equals(config)) {
                attached.compute(name, (unused, replaced) -> config == null ? null : new Attachment(name, config));
                Optional.ofNullable(old).ifPresent(Attachment::close);
            }
        }
    }

    /** A table's own class is enforced like any other's, so it is enough that it has the source's. */
    @Override
    public Source of(TableDefinition table) {
        String name = table.foreign().orElseThrow().source();
        Attachment source = named(name);
        if (source.config.trust().isPresent() && !table.access().trust().equals(trust(source))) {
            throw Problem.DENIED
                    .with("source " + name + " is restricted to "
                            + trust(source).orElseThrow() + ", and " + table.name() + " is not")
                    .hint("Use ALTER TABLE ... RESTRICT TO CLASS at that site.");
        }
        return source;
    }

    /** Why a task cannot be run now, if one of its sources is the reason. */
    public Optional<String> obstacle(Task task) {
        return task.scans().stream()
                .flatMap(scan -> holdings.table(scan.table()).flatMap(TableDefinition::foreign).stream())
                .flatMap(origin -> {
                    Attachment source = attached.get(origin.source());
                    return source == null
                            ? Stream.of("source " + origin.source() + " is no longer attached")
                            : source.outage().stream();
                })
                .findFirst();
    }

    public List<Listed> list() {
        return new TreeMap<>(attached)
                .entrySet().stream()
                        .map(entry -> new Listed(
                                entry.getKey(),
                                entry.getValue().config.kind(),
                                entry.getValue().outage(),
                                entry.getValue().rowsRead()))
                        .toList();
    }

    /** Each source on a thread of its own, as it may take long to answer. */
    public void probe(Executor threads) {
        attached.values().stream()
                .filter(source -> source.outage().isPresent())
                .forEach(source -> threads.execute(source::probe));
    }

    Optional<TrustClass> trust(Attachment source) {
        return source.config.trust().map(name -> new TrustClass(self, name));
    }

    Attachment named(String name) {
        Attachment source = attached.get(name);
        if (source == null) {
            throw Problem.NO_SUCH_OBJECT
                    .with("source", name)
                    .hint("Site " + self + " has "
                            + (attached.isEmpty() ? "none" : String.join(", ", new TreeSet<>(attached.keySet())))
                            + ". Its owner attaches them in site.toml.");
        }
        return source;
    }

    @Override
    public void close() {
        follow(Map.of());
    }
}
