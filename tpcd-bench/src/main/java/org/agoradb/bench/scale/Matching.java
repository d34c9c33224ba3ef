package org.agoradb.bench.scale;

import com.google.common.math.Quantiles;
import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.Advertisement;
import org.agoradb.proto.Listing;
import org.agoradb.proto.Renewal;
import org.agoradb.yellowpages.Attributes;
import org.agoradb.yellowpages.Condition;
import org.agoradb.yellowpages.Rule;
import org.agoradb.yellowpages.Server;

/** Times a backbone server as it matches new advertisements against its subscribers' rules, beside a scan of those rules. */
final class Matching {
    private static final int RULES_A_SITE = 10;
    private static final int THEMES = 1000;
    private static final int REGIONS = 50;
    private static final int NAMES = 50_000;

    /** Times are in milliseconds, and {@code selections} counts a subscriber once for each advertisement that it gets. */
    record Timing(double median, double slowest, double scanMedian, double selections, boolean right) {}

    private final Random random;
    private final Server server = new Server(new SiteId("server"), 1, List.of(), List.of());
    private final List<List<Rule>> rules = new ArrayList<>();
    private int publishers;

    Matching(int count, long seed) {
        random = new Random(seed);
        for (int left = count; left > 0; left -= RULES_A_SITE) {
            List<Rule> own = Stream.generate(this::rule)
                    .limit(Math.min(left, RULES_A_SITE))
                    .toList();
            Renewal.Builder renewal = renewal("subscriber" + rules.size());
            renewal.getSubscriptionBuilder()
                    .addAllRules(own.stream().map(Rule::encode).toList());
            var unused = server.renew(renewal.build());
            rules.add(own);
        }
    }

    /** Each run is a new site's renewal, from its arrival until every subscriber's batch has its share. None is left untimed. */
    Timing time(int advertisements, int runs) {
        double[] indexed = new double[runs];
        double[] scanned = new double[runs];
        long selections = 0;
        boolean right = true;
        for (int run = 0; run < runs; run++) {
            SiteId site = new SiteId("publisher" + publishers++);
            Renewal.Builder renewal = renewal(site.name());
            renewal.getBulletinBuilder()
                    .setEdition(1)
                    .addAllAdvertisements(Stream.generate(this::advertisement)
                            .limit(advertisements)
                            .toList());
            Renewal sent = renewal.build();
            long start = System.nanoTime();
            var unused = server.renew(sent);
            long matched = System.nanoTime();
            long expected = sent.getBulletin().getAdvertisementsList().stream()
                    .mapToLong(each -> scan(site, each))
                    .sum();
            indexed[run] = (matched - start) / 1e6;
            scanned[run] = (System.nanoTime() - matched) / 1e6;
            right &= server.selections(site) == expected;
            selections += expected;
        }
        return new Timing(
                Quantiles.median().compute(indexed),
                Doubles.max(indexed),
                Quantiles.median().compute(scanned),
                (double) selections / runs,
                right);
    }

    private long scan(SiteId site, Advertisement advertisement) {
        Predicate<Rule> selects = Rule.selecting(site, advertisement);
        return rules.stream().filter(own -> own.stream().anyMatch(selects)).count();
    }

    /** A fifth each: by name, by theme and price, by region and size, by theme and region, and by a range of sizes alone. */
    private Rule rule() {
        Condition data = new Condition.Is("kind", "data");
        double rows = rows();
        return switch (random.nextInt(5)) {
            case 0 -> Rule.of(data, new Condition.Is("name", name()));
            case 1 ->
                Rule.of(
                        data,
                        new Condition.Is("theme", theme()),
                        new Condition.Within("price", Double.NEGATIVE_INFINITY, random.nextDouble()));
            case 2 ->
                Rule.of(
                        data,
                        new Condition.Is("region", region()),
                        new Condition.Within("rows", rows, Double.POSITIVE_INFINITY));
            case 3 -> Rule.of(new Condition.Is("theme", theme()), new Condition.Is("region", region()));
            default -> Rule.of(new Condition.Within("rows", rows, rows * 1.1));
        };
    }

    private Advertisement advertisement() {
        return Advertisement.newBuilder()
                .setKind(Advertisement.Kind.DATA)
                .setName(name())
                .addThemes(theme())
                .addThemes(theme())
                .addAttributes(Attributes.of("region", region()))
                .addAttributes(Attributes.of("rows", rows()))
                .setPriceMicros(random.nextInt(1_000_000))
                .build();
    }

    private String name() {
        return "public.t" + random.nextInt(NAMES);
    }

    private String theme() {
        return "theme" + random.nextInt(THEMES);
    }

    private String region() {
        return "region" + random.nextInt(REGIONS);
    }

    private double rows() {
        return Math.pow(10, random.nextDouble(9));
    }

    private static Renewal.Builder renewal(String site) {
        return Renewal.newBuilder()
                .setListing(Listing.newBuilder()
                        .setSite(site)
                        .setIdentity(site)
                        .setAddress(site + ":7401")
                        .setStart(1));
    }
}
