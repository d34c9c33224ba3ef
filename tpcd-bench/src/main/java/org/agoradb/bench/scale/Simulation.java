package org.agoradb.bench.scale;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.agoradb.catalog.Catalog;
import org.agoradb.core.command.Definition;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.ColumnDefinition;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.Placement;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.type.HashRange;
import org.agoradb.core.type.SqlType;
import org.agoradb.storage.Records;
import org.agoradb.storage.Storage;
import org.agoradb.yellowpages.PagesConfig;

/** A federation on one thread and one seed. Site <i>n</i> has table {@code t}<i>n</i>, in thirds with the next two sites. */
final class Simulation {
    private static final int FRAGMENTS = 3;

    final SimulatedNetwork network = new SimulatedNetwork();
    final List<SimulatedSite> sites = new ArrayList<>();
    final Random random;

    private final Storage storage;
    private final IntFunction<PagesConfig> configs;
    private final Map<String, Records> disks = new HashMap<>();

    /** The sites join through one another, a tenth more each second. */
    Simulation(int size, long seed, IntFunction<PagesConfig> configs, Storage storage) {
        this.random = new Random(seed);
        this.storage = storage;
        this.configs = configs;
        while (sites.size() < size) {
            for (int joining = Math.min(size - sites.size(), Math.max(10, sites.size() / 10)); joining > 0; joining--) {
                SimulatedSite site = start(sites.size());
                if (!sites.isEmpty()) {
                    site.pages.join(SimulatedSite.address(sites.get(random.nextInt(sites.size())).id));
                }
                site.pages.announce();
                sites.add(site);
            }
            pass(1);
        }
        createTables();
    }

    void pass(int seconds) {
        for (int second = 0; second < seconds; second++) {
            network.advanceOneSecond();
            sites.stream()
                    .filter(site -> site.host.state == SimulatedNetwork.State.UP)
                    .forEach(SimulatedSite::beat);
        }
    }

    /** With nothing but what was on its disk. */
    SimulatedSite restart(SimulatedSite stopped) {
        int number = sites.indexOf(stopped);
        SimulatedSite site = start(number);
        sites.set(number, site);
        site.pages.announce();
        return site;
    }

    List<SimulatedSite> servers() {
        return sites.stream().filter(SimulatedSite::isServer).toList();
    }

    List<SimulatedSite> ordinary() {
        return sites.stream().filter(site -> !site.isServer()).toList();
    }

    /** A join and a grouping over two tables, whose holders are not among the first sites. */
    String randomQuery() {
        int first = Math.min(FRAGMENTS, sites.size() - FRAGMENTS - 1);
        int one = random.nextInt(first, sites.size() - FRAGMENTS + 1);
        int other = random.nextInt(first, sites.size() - FRAGMENTS + 1);
        return "SELECT b.v, sum(a.v) FROM t%d a JOIN t%d b ON a.v = b.k GROUP BY b.v ORDER BY 2".formatted(one, other);
    }

    private SimulatedSite start(int number) {
        SiteId id = new SiteId(String.format(Locale.ROOT, "site%05d", number));
        return new SimulatedSite(
                id,
                configs.apply(number),
                number > 0,
                space -> disks.computeIfAbsent(id + "/" + space, first -> new MemoryRecords()),
                storage,
                network,
                random);
    }

    /** All are in one schema, the hardest case. Each party is simply told that the change has committed. */
    private void createTables() {
        Catalog catalog = sites.get(0).catalog;
        var unused = catalog.resolve(definitions -> definitions.hasSchema("public"));
        Map<SiteId, SimulatedSite> byName = Maps.uniqueIndex(sites, site -> site.id);
        for (int number = 0; number < sites.size(); number++) {
            catalog.revise(new Definition.CreateTable(table(number), Optional.empty()))
                    .forEach((party, work) -> requireNonNull(byName.get(party))
                            .holdings
                            .commit(work.amendment().orElseThrow()));
        }
    }

    private TableDefinition table(int number) {
        List<HashRange> ranges = HashRange.split(FRAGMENTS);
        List<Fragment> fragments = IntStream.range(0, FRAGMENTS)
                .mapToObj(part -> new Fragment(
                        part + 1,
                        ranges.get(part).from(),
                        ranges.get(part).to(),
                        sites.get((number + part) % sites.size()).id,
                        1))
                .toList();
        return new TableDefinition(
                new TableId(new UUID(random.nextLong(), random.nextLong())),
                1,
                new QualifiedName("public", "t" + number),
                List.of(
                        new ColumnDefinition(1, "k", SqlType.BIGINT, true),
                        new ColumnDefinition(2, "v", SqlType.BIGINT, false)),
                List.of(),
                List.of(),
                new Placement(Placement.Scheme.HASH, 1, fragments),
                3);
    }
}
