package org.agoradb.security;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.Contract;
import org.agoradb.proto.Origin;
import org.agoradb.proto.RequestForBids;
import org.agoradb.proto.TaskSpec;
import org.agoradb.proto.Warrant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WarrantsTest {
    private static final SiteId HOME = new SiteId("home");
    private static final SiteId RUNNER = new SiteId("runner");
    private static final SiteId CONTRACTOR = new SiteId("contractor");

    /** Signatures are tested with real certificates, between real sites. Here only time matters. */
    private static final Notary CREDULOUS = new Notary() {
        @Override
        public Warrant sign(ByteString terms) {
            return Warrant.newBuilder().setTerms(terms).build();
        }

        @Override
        public void verify(Warrant warrant, SiteId signer) {}
    };

    private final ManualTicker ticker = new ManualTicker();
    private Duration homesLead = Duration.ZERO;
    private final Warrants home = new Warrants(HOME, CREDULOUS, () -> now().plus(homesLead), ticker);
    private final Warrants runner = new Warrants(RUNNER, CREDULOUS, this::now, ticker);

    @ParameterizedTest
    @ValueSource(ints = {-50, 0, 50})
    void anAwardExpiresByItsHomesClockHoweverFarOffThatIs(int minutesAhead) {
        homesLead = Duration.ofMinutes(minutesAhead);
        runner.check(Errand.of(home.signed(award(1), RUNNER)));
        Errand prompt = relayed(award(1));
        Errand late = relayed(award(1));

        ticker.advance(Duration.ofSeconds(29));
        runner.check(prompt);
        ticker.advance(Duration.ofSeconds(2));
        assertThatThrownBy(() -> runner.check(late)).hasMessageContaining("has expired");
    }

    @Test
    void anAwardThatIsForgottenHasExpired() {
        Errand award = relayed(award(1));
        runner.check(award);
        for (int second = 0; second < 100; second++) {
            assertThatThrownBy(() -> runner.check(award))
                    .hasMessageContaining(second <= 30 ? "taken already" : "has expired");
            ticker.advance(Duration.ofSeconds(1));
        }
    }

    @Test
    void anOldAwardOfAHomeThatWasNeverHeardIsRefused() {
        Errand award = relayed(award(1));
        ticker.advance(Duration.ofMinutes(6));
        assertThatThrownBy(() -> runner.check(award)).hasMessageContaining("has expired");
    }

    @Test
    void aContractorMayPassOnSomeTasksButAddNone() {
        Contract signed = home.signed(award(1, 2), CONTRACTOR).toBuilder()
                .addContractors(CONTRACTOR.name())
                .build();
        runner.check(Errand.of(signed.toBuilder().removeItems(0).build()));
        runner.check(Errand.of(signed.toBuilder().removeItems(1).build()));
        assertThatThrownBy(() -> runner.check(Errand.of(signed.toBuilder()
                        .clearItems()
                        .addAllItems(award(3).getItemsList())
                        .build())))
                .hasMessageContaining("not as home signed it");
    }

    @Test
    void aRequestsWarrantDoesNotMakeAnAward() {
        RequestForBids request = home.signed(
                RequestForBids.newBuilder()
                        .setOrigin(award().getOrigin())
                        .addTasks(TaskSpec.newBuilder().setId(1))
                        .build(),
                RUNNER);
        assertThatThrownBy(() -> runner.check(Errand.of(
                        award(1).toBuilder().setWarrant(request.getWarrant()).build())))
                .hasMessageContaining("not as home signed it");
    }

    private Errand relayed(Contract award) {
        return Errand.of(home.signed(award, CONTRACTOR).toBuilder()
                .addContractors(CONTRACTOR.name())
                .build());
    }

    private static Contract award(int... tasks) {
        Contract.Builder award = Contract.newBuilder()
                .setOrigin(Origin.newBuilder().setHome(HOME.name()).setQuery("q"));
        IntStream.of(tasks)
                .forEach(task -> award.addItemsBuilder().getTaskBuilder().setId(task));
        return award.build();
    }

    private Instant now() {
        return Instant.parse("2026-01-01T00:00:00Z").plusNanos(ticker.read());
    }
}
