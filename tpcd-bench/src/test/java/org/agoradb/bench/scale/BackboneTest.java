package org.agoradb.bench.scale;

import static org.agoradb.bench.scale.SimulatedNetwork.State.REFUSING;
import static org.agoradb.bench.scale.SimulatedNetwork.State.SILENT;
import static org.agoradb.bench.scale.SimulatedNetwork.State.UP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import org.agoradb.coordinator.market.Receipt;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.Advertisement;
import org.agoradb.proto.Listing;
import org.agoradb.storage.Storage;
import org.agoradb.yellowpages.Condition;
import org.agoradb.yellowpages.Label;
import org.agoradb.yellowpages.Member;
import org.agoradb.yellowpages.PagesConfig;
import org.agoradb.yellowpages.Posting;
import org.agoradb.yellowpages.Rule;
import org.agoradb.yellowpages.YellowPages;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The yellow pages of simulated federations, as their sites and servers come and go. */
class BackboneTest {
    private static final int SIZE = 40;
    private static final PagesConfig TIERED = config(Listing.Role.IF_CHOSEN);
    private static final Rule CYCLES = Rule.of(new Condition.Is("kind", "cycles"));

    private static Storage storage;

    @BeforeAll
    static void open(@TempDir Path folder) {
        storage = Storage.open(folder);
    }

    @AfterAll
    static void close() {
        storage.close();
    }

    @Test
    void nothingThatAnOrdinarySiteOrAQueryCostsDoublesWithFourTimesTheSites() {
        Growth few = new Growth(new Simulation(40, 1, site -> PagesConfig.USUAL, storage));
        Growth many = new Growth(new Simulation(160, 1, site -> PagesConfig.USUAL, storage));
        Map<String, Growth.Measure> base = Maps.uniqueIndex(few.measure(), Growth.Measure::name);

        assertThat(many.measure())
                .filteredOn(Growth.Measure::bounded)
                .isNotEmpty()
                .allSatisfy(measure -> assertThat(measure.value())
                        .as(measure.name())
                        .isPositive()
                        .isLessThan(2 * base.get(measure.name()).value()));
        assertThat(few.wasAnswered() && many.wasAnswered()).isTrue();
    }

    @Test
    void theIndexSelectsWhatAScanDoes() {
        Matching.Timing timing = new Matching(3000, 1).time(20, 3);

        assertThat(timing.right()).isTrue();
        assertThat(timing.selections()).isPositive();
    }

    @Test
    void aSiteKeepsWhatItsRulesSelectUntilThatExpires() {
        Rule weather = Rule.of(new Condition.Is("kind", "data"), new Condition.Is("theme", "weather"));
        Simulation world = settled(
                1,
                site -> new PagesConfig(
                        Listing.Role.IF_CHOSEN,
                        8,
                        4,
                        site == 30 ? List.of(weather) : List.of(),
                        site == 20
                                ? List.of(new Label(Optional.of("public.t20"), List.of("weather"), List.of()))
                                : List.of()));
        SimulatedSite reader = world.sites.get(30);

        assertThat(all(reader, Rule.EVERYTHING))
                .hasSize(4 * SIZE + 1)
                .filteredOn(posting -> posting.kept() && posting.advertisement().getKind() == Advertisement.Kind.DATA)
                .extracting(posting ->
                        posting.site() + " " + posting.advertisement().getName())
                .containsExactly("site00020 public.t20");

        world.sites.get(20).host.state = SILENT;
        world.pass(45);
        assertThat(all(reader, weather)).hasSize(1);
        world.pass(20);
        assertThat(all(reader, weather)).isEmpty();
        assertThat(reader.pages.subscriptions()).contains(new YellowPages.Subscription(weather, 0));

        world.sites.get(20).host.state = UP;
        world.pass(8);
        assertThat(reader.pages.subscriptions()).contains(new YellowPages.Subscription(weather, 1));
    }

    @ParameterizedTest
    @EnumSource(names = {"REFUSING", "SILENT"})
    void aDeadServerIsReplacedAndItsSitesAreNeverTakenForDead(SimulatedNetwork.State death) {
        Simulation world = settled(2, site -> TIERED);
        SimulatedSite founder = world.sites.get(0);
        SimulatedSite watcher = world.sites.get(25);
        founder.host.state = death;

        for (int second = 0; second < 40; second++) {
            world.pass(1);
            assertThat(down(watcher)).isSubsetOf(founder.id);
            assertThat(second < 9 || !watcher.pages.directory().isUp(founder.id))
                    .isTrue();
        }

        assertThat(watcher.pages.directory().servers()).containsExactly(ids(world, 1, 2, 3));
        assertThat(watcher.run(world.randomQuery()).state()).isEqualTo(Receipt.State.FINISHED);
    }

    @Test
    void configuredServersAreTheOnlyOnesAndARestartedSiteDoesWithoutThem() {
        Simulation world = settled(3, site -> site == 38 || site == 39 ? config(Listing.Role.ALWAYS) : TIERED);
        String query = "SELECT count(*) FROM t10 a JOIN t20 b ON a.v = b.k";
        world.pass(20);
        world.sites.forEach(site ->
                assertThat(site.pages.directory().servers()).as(site.id.name()).containsExactly(ids(world, 38, 39)));
        world.sites.get(5).run(query);
        world.pass(12);

        List<SimulatedSite> servers = world.servers();
        servers.forEach(server -> server.host.state = REFUSING);
        world.pass(200);
        SimulatedSite home = world.restart(world.sites.get(5));

        assertThat(home.run(query).state()).isEqualTo(Receipt.State.FINISHED);
        assertThat(all(home, CYCLES))
                .isNotEmpty()
                .hasSizeLessThan(SIZE)
                .allMatch(posting -> posting.expiresAt().isEmpty());

        int kept = all(home, CYCLES).size();
        world.restart(servers.get(0));
        for (int second = 0; second < 25; second++) {
            world.pass(1);
            assertThat(all(home, CYCLES)).filteredOn(Posting::kept).hasSizeGreaterThanOrEqualTo(kept - 1);
        }
        assertThat(all(home, CYCLES)).hasSize(SIZE - 1);
        assertThat(down(home)).containsExactly(servers.get(1).id);
    }

    @Test
    void aSiteThatIsMadeAServerReplacesABackboneThatIsLostForGood() {
        AtomicBoolean appointed = new AtomicBoolean();
        Simulation world = settled(5, site -> site == 20 && appointed.get() ? config(Listing.Role.ALWAYS) : TIERED);
        world.servers().forEach(server -> server.host.state = REFUSING);
        world.pass(20);

        appointed.set(true);
        world.restart(world.sites.get(20));
        world.pass(40);

        assertThat(world.sites.get(30).pages.directory().servers()).containsExactly(ids(world, 20));
        assertThat(all(world.sites.get(30), CYCLES))
                .hasSize(SIZE - 3)
                .allMatch(posting -> posting.expiresAt().isPresent());
    }

    @Test
    void aSiteIsFoundAtEveryServerAsSoonAsItHasJoined() {
        Simulation world = settled(6, site -> TIERED);
        SiteId name = new SiteId("newcomer");
        SimulatedSite newcomer = new SimulatedSite(
                name, TIERED, true, space -> new MemoryRecords(), storage, world.network, world.random);

        newcomer.pages.join(SimulatedSite.address(world.sites.get(9).id));
        newcomer.pages.announce();

        assertThat(world.servers())
                .hasSize(3)
                .allSatisfy(server -> assertThat(all(server, CYCLES))
                        .extracting(Posting::site)
                        .contains(name));
    }

    @Test
    void aNameThatAStrangerHasIsRefused() {
        Simulation world = settled(4, site -> TIERED);
        SiteId taken = world.sites.get(17).id;
        SimulatedSite guide = world.ordinary().stream()
                .filter(site -> !site.pages.directory().knows(taken))
                .findFirst()
                .orElseThrow();
        SimulatedSite namesake = new SimulatedSite(
                taken, TIERED, true, space -> new MemoryRecords(), storage, world.network, world.random);

        namesake.pages.join(SimulatedSite.address(guide.id));

        assertThatThrownBy(namesake.pages::announce).hasMessageContaining("already has a site named " + taken);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void afterAnyCrashesAndPartitionsAllAgreeAgain(long seed) {
        Simulation world = settled(seed, site -> TIERED);
        for (int step = 0; step < 12; step++) {
            SimulatedSite site = world.sites.get(world.random.nextInt(world.random.nextBoolean() ? 5 : SIZE));
            switch (world.random.nextInt(5)) {
                case 0 -> site.host.state = REFUSING;
                case 1 -> site.host.state = SILENT;
                case 2 -> {
                    site.host.state = REFUSING;
                    world.restart(site);
                }
                case 3 -> world.sites.forEach(each -> each.host.side = world.random.nextInt(2));
                default -> world.sites.forEach(each -> each.host.side = 0);
            }
            world.pass(world.random.nextInt(25));
        }
        for (SimulatedSite site : List.copyOf(world.sites)) {
            site.host.side = 0;
            if (site.host.state == REFUSING) {
                world.restart(site);
            } else {
                site.host.state = UP;
            }
        }
        world.pass(70);

        for (SimulatedSite site : world.sites) {
            assertThat(site.pages.directory().servers()).as(site.id.name()).containsExactly(ids(world, 0, 1, 2));
            assertThat(down(site)).as(site.id.name()).isEmpty();
            assertThat(all(site, Rule.EVERYTHING)).hasSize(4 * SIZE + 1);
            site.pages
                    .subscriptions()
                    .forEach(subscription -> assertThat(all(site, subscription.rule()))
                            .hasSize(subscription.kept())
                            .allMatch(Posting::kept));
        }
    }

    private static Simulation settled(long seed, IntFunction<PagesConfig> configs) {
        Simulation world = new Simulation(SIZE, seed, configs, storage);
        world.pass(20);
        return world;
    }

    private static PagesConfig config(Listing.Role role) {
        return new PagesConfig(role, 8, 8, List.of(), List.of());
    }

    private static List<Posting> all(SimulatedSite site, Rule rule) {
        return site.pages.searches().advertisements(List.of(rule));
    }

    private static List<SiteId> down(SimulatedSite site) {
        return site.pages.searches().everyone().stream()
                .filter(member -> !member.up())
                .map(Member::site)
                .toList();
    }

    private static SiteId[] ids(Simulation world, int... numbers) {
        return Arrays.stream(numbers)
                .mapToObj(number -> world.sites.get(number).id)
                .toArray(SiteId[]::new);
    }
}
