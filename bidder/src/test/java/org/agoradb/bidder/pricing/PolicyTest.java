package org.agoradb.bidder.pricing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Money;
import org.agoradb.proto.OfferUses;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PolicyTest {
    private static final String EXAMPLE = """
            [rates]
            cpu_second = 2

            [[rule]]
            when = "requester == 'guest' && hour >= 9 && hour < 17"
            refuse = "guests only outside office hours"

            [[rule]]
            when = "work == 'join' && 'public.orders' in tables"
            multiply = "1.0 + load"

            [[rule]]
            when = "load > 0"
            multiply = 10
            """;

    @Test
    void anEmptyFileChargesTheDefaultRates() {
        assertThat(price("", "ann", "scan", 12)).isEqualTo(asked(3 + 0.2 + 0.5));
    }

    @Test
    void noPriceOrAmountIsTooLargeToAddUp() {
        assertThat(price("[[rule]]\nprice = '1e300'", "ann", "scan", 12)).isEqualTo(asked(1e9));
        assertThatThrownBy(() -> Policy.parse("f", "[[account]]\ncredit = 1e30"))
                .hasMessageContaining("at most 1e12");
    }

    @Test
    void everyMatchingRuleApplies() {
        assertThat(price(EXAMPLE, "ann", "scan", 12)).isEqualTo(asked(6.7 * 10));
        assertThat(price(EXAMPLE, "guest", "join", 17)).isEqualTo(asked(6.7 * 1.5 * 10));
    }

    @Test
    void rulesSeeTheWholeJobAndFixAddAndMultiplyInOrder() {
        String policy = """
                [[rule]]
                when = "home == 'site1' && buyer == 'site1' && weekday == 1 && 1 in fragments && rows > 999"
                price = "rows / 100.0"
                [[rule]]
                add = -4
                [[rule]]
                multiply = 2
                """;
        assertThat(price(policy, "ann", "scan", 12)).isEqualTo(asked(12));
        assertThat(price(policy.replace("weekday == 1", "weekday == 2"), "ann", "scan", 12))
                .isEqualTo(asked(0));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "until = 2026-01-05;multiply = 0.5                    | 1.85",
                "until = 2026-01-05T12:00:00;multiply = 0.5           | 3",
                "until = 2026-01-05;price = 1;buyer = 'site1'         | 1",
                "until = 2026-01-05;price = 1;buyer = 'site2'         | 3",
                "until = 2026-01-05;price = 1;when = 'hour < 12'      | 3",
                "until = 2026-01-05;price = 1;prepaid = 5             | 3",
                "until = 2026-01-05;price = 9                         | 3"
            })
    void theBestOfferThatIsOpenLowersThePrice(String offer, double credits) {
        String policy = "[[offer]];name = 'a';until = 2030-01-01;price = 3;[[offer]];name = 'b';" + offer;
        assertThat(price(policy.replace(';', '\n'), "ann", "scan", 12)).isEqualTo(asked(credits));
    }

    @Test
    void anOfferIsAdvertisedOnlyToWhoCanStillUseIt() {
        Policy policy = Policy.parse(
                "",
                "[[offer]];name = 'a';until = 2030-01-01;price = 3;buyer = 'ann';tasks = 1;prepaid = 2"
                        .replace(';', '\n'));
        Offer offer = policy.offers().get(0);
        SiteId ann = new SiteId("ann");
        SiteId bob = new SiteId("bob");
        LocalDateTime now = offer.until().minusDays(1);
        Uses uses = new Uses(OfferUses.getDefaultInstance());
        assertThat(policy.hasOfferFor(ann, now, uses)).isFalse();
        uses.prepay(offer, ann);
        uses.prepay(offer, bob);
        assertThat(policy.hasOfferFor(ann, now, uses)).isTrue();
        assertThat(policy.hasOfferFor(bob, now, uses)).isFalse();
        assertThat(policy.hasOfferFor(ann, offer.until(), uses)).isFalse();
        uses.count(offer, ann);
        assertThat(policy.hasOfferFor(ann, now, uses)).isFalse();
    }

    @Test
    void anAccountWithoutAUserIsEveryoneElses() {
        Policy policy = Policy.parse("", "[[account]]\nuser = 'ada'\n[[account]]\ncredit = 2");
        assertThat(policy.credit("ada")).isEmpty();
        assertThat(policy.credit("bob")).contains(Money.ofCredits(2));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[rates]\n  ‸gb_red = 1",
                "[[rule]]\nadd = 1\n‸price = 2",
                "[[rule]]\nadd = '1.0 + ‸lode'",
                "[[rule]]\r\nadd = 1\r\nwhen = \"requester == \\\"\\u00e9😀\\\" && ‸lode > 1\"",
                "[[rule]]\nadd = 1\nwhen = \"requester == 'jose\u0301' && ‸lode > 1\"",
                "[[rule]]\r\nadd = '''\r\n1.0 +\r\n  ‸lode'''",
                "[[rule]]\nadd = \"\"\"1.0 + \\\n   load * ‸lode\"\"\"",
                "rule = [{add = '1'}, {add = '2 + ‸lode'}]",
                "[[offer]]\nname = 'a'\nprice = 0\n‸until = 'soon'"
            })
    void pointsAtTheColumnOfAMistake(String marked) {
        List<String> before =
                marked.substring(0, marked.indexOf('‸') + 1).lines().toList();
        assertThatThrownBy(() -> Policy.parse("pricing.toml", marked.replace("‸", "")))
                .isInstanceOfSatisfying(
                        AgoraException.class,
                        mistake -> assertThat(List.of(mistake.line(), mistake.column()))
                                .containsExactly(
                                        before.size(),
                                        before.get(before.size() - 1)
                                                .codePoints()
                                                .toArray()
                                                .length));
    }

    @Test
    void aRefusalCarriesItsReason() {
        assertThat(price(EXAMPLE, "guest", "scan", 9)).isEqualTo(new Price.Refused("guests only outside office hours"));
    }

    @Test
    void aNameMatchesHoweverItsAccentsAreEncoded() {
        String rule = "[[rule]]\nwhen = \"requester == '%s'\"\nrefuse = 'no'";
        assertThat(price(rule.formatted("jose\u0301"), "jos\u00e9", "scan", 9)).isEqualTo(new Price.Refused("no"));
        assertThat(price(rule.formatted("jos\u00e9"), "jose\u0301", "scan", 9)).isEqualTo(new Price.Refused("no"));
    }

    @Test
    void readsAFileSavedOnWindows() {
        assertThat(price("\uFEFF" + EXAMPLE.replace("\n", "\r\n"), "ann", "scan", 12))
                .isEqualTo(asked(67));
    }

    @ParameterizedTest
    @CsvSource({"1 / (hour - 12), pricing rule 1 failed", "0 - hour, pricing rule 1 multiplies by -12"})
    void aRuleThatGoesWrongRefusesTheJob(String factor, String reason) {
        assertThat(price("[[rule]]\nmultiply = '" + factor + "'", "ann", "scan", 12))
                .isInstanceOfSatisfying(
                        Price.Refused.class,
                        refused -> assertThat(refused.reason()).startsWith(reason));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "[rates];CPU_second = 1                 | pricing.toml:2: unknown key 'CPU_second'",
                "[rates];gb_read = -1                   | pricing.toml:2: 'gb_read' must be zero or more",
                "[rates];gb_read = nan                  | pricing.toml:2: 'gb_read' must be zero or more",
                "[rates];gb_read = '1'                  | pricing.toml:2: 'gb_read' must be a number",
                "[rates];;gb_read = 0,5                 | pricing.toml:3: ",
                "[rule];refuse = 'no'                   | pricing.toml:1: 'rule' must be a list of tables",
                "[[rule]];when = 'true'                 | pricing.toml:2: a rule needs exactly one of",
                "[[rule]];refuse = 'no';when = 'hour'   | pricing.toml:3: 'when' must give true or false",
                "[[rule]];multiply = 'lode'             | pricing.toml:2: in 'multiply': undeclared reference to 'lode'"
            })
    void namesTheLineOfAMistake(String lines, String message) {
        assertThatThrownBy(() -> Policy.parse("pricing.toml", lines.replace(';', '\n')))
                .hasMessageStartingWith(message);
    }

    @Test
    void aFileKeepsItsLastGoodPolicyThroughBadAndHalfWrittenEdits(@TempDir Path folder) throws IOException {
        Path path = Files.writeString(folder.resolve("pricing.toml"), "[[rule]]\nrefuse = 'closed'");
        PolicyFile file = new PolicyFile(path);
        Policy first = file.get();

        Files.writeString(path, "");
        file.reread();
        Files.writeString(path, "[rates");
        file.reread();
        file.reread();
        assertThat(file.get()).isSameAs(first);

        Files.writeString(path, EXAMPLE);
        file.reread();
        file.reread();
        assertThat(price(file.get(), job("ann", "scan", 12))).isEqualTo(asked(67));
    }

    private static Price price(String policy, String requester, String work, int hour) {
        return price(Policy.parse("pricing.toml", policy), job(requester, work, hour));
    }

    private static Price price(Policy policy, Job job) {
        return policy.price(job, new Uses(OfferUses.getDefaultInstance())).price();
    }

    static Job job(String requester, String work, int hour) {
        SiteId home = new SiteId("site1");
        return new Job(
                requester,
                home,
                home,
                work,
                List.of("public.orders"),
                List.of(1),
                1000,
                LocalDateTime.of(2026, 1, 5, hour, 0),
                0.5,
                new Job.Usage(3, 2e9, 1e9));
    }

    private static Price asked(double credits) {
        return new Price.Asked(Money.ofCredits(credits));
    }
}
