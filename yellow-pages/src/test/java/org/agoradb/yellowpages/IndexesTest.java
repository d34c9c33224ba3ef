package org.agoradb.yellowpages;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.Advertisement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Both indexes against a scan, over few enough values that rules share conditions and bounds are hit exactly. */
class IndexesTest {
    private static final double[] NUMBERS = {-1e300, -2, -0.0, 0, 1e-300, 0.5, 1, 2, 3, 1e9, 1e300};

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void anAdvertisementFindsJustTheRulesThatSelectItAsRulesComeAndGo(long seed) {
        Random random = new Random(seed);
        RuleIndex<Rule> index = new RuleIndex<>();
        List<Rule> rules = new ArrayList<>(
                Stream.generate(() -> rule(random)).limit(400).distinct().toList());
        rules.forEach(rule -> index.add(rule, rule));
        int matches = 0;
        while (!rules.isEmpty()) {
            Facts facts = Facts.of(new SiteId("a"), advertisement(random));
            List<Rule> found = new ArrayList<>();
            index.match(facts, found::add);

            assertThat(found)
                    .containsExactlyInAnyOrderElementsOf(
                            rules.stream().filter(rule -> rule.selects(facts)).toList());
            matches += found.size();
            Rule gone = rules.remove(random.nextInt(rules.size()));
            index.remove(gone, gone);
        }
        assertThat(matches).isGreaterThan(400);
        assertThat(index.isEmpty()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void aRuleFindsJustTheAdvertisementsThatItSelectsAsThoseAreReplaced(long seed) {
        Random random = new Random(seed);
        AdvertisementIndex index = new AdvertisementIndex();
        Map<SiteId, List<Advertisement>> all = new HashMap<>();
        for (int step = 0; step < 400; step++) {
            SiteId publisher = new SiteId("site" + random.nextInt(20));
            all.put(
                    publisher,
                    Stream.generate(() -> advertisement(random))
                            .limit(random.nextInt(4))
                            .toList());
            index.put(publisher, all.get(publisher));
            Rule rule = rule(random);

            Map<SiteId, List<Advertisement>> expected = new HashMap<>();
            all.forEach((site, own) -> expected.put(
                    site,
                    own.stream()
                            .filter(each -> rule.selects(Facts.of(site, each)))
                            .toList()));
            expected.values().removeIf(List::isEmpty);
            assertThat(index.select(List.of(rule))).isEqualTo(expected);
        }
    }

    @Test
    void aRuleSurvivesBeingWrittenAndBeingSent() {
        Random random = new Random(1);
        Stream.generate(() -> rule(random)).limit(500).forEach(rule -> {
            assertThat(new RuleParser(Problem.SYNTAX::with).parse(rule.toString()))
                    .isEqualTo(rule);
            assertThat(Rule.decode(rule.encode())).isEqualTo(rule);
        });
    }

    private static Rule rule(Random random) {
        Rule rule = new Rule(Stream.generate(() -> condition(random))
                .limit(random.nextInt(4))
                .toList());
        return rule.isImpossible() ? rule(random) : rule;
    }

    private static Condition condition(Random random) {
        String measure = random.nextBoolean() ? "x" : "y";
        return switch (random.nextInt(6)) {
            case 0 -> new Condition.Is("theme", "it's " + random.nextInt(4));
            case 1 -> new Condition.Is("kind", random.nextBoolean() ? "data" : "function");
            case 2 -> new Condition.Within(measure, Double.NEGATIVE_INFINITY, number(random));
            case 3 -> new Condition.Within(measure, Math.nextUp(number(random)), Double.POSITIVE_INFINITY);
            default -> new Condition.Within(measure, number(random), number(random));
        };
    }

    private static Advertisement advertisement(Random random) {
        return Advertisement.newBuilder()
                .setKind(random.nextBoolean() ? Advertisement.Kind.DATA : Advertisement.Kind.FUNCTION)
                .addThemes("it's " + random.nextInt(4))
                .addThemes("it's " + random.nextInt(4))
                .addAttributes(Attributes.of("x", number(random)))
                .addAttributes(
                        random.nextBoolean() ? Attributes.of("y", number(random)) : Attributes.of("y", "no number"))
                .build();
    }

    private static double number(Random random) {
        return NUMBERS[random.nextInt(NUMBERS.length)];
    }
}
