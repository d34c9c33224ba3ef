package org.agoradb.yellowpages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Ticker;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Random;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.Listing;
import org.agoradb.storage.Storage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DirectoryTest {
    private static final SiteId A = new SiteId("a");
    private static final SiteId B = new SiteId("b");
    private static final SiteId C = new SiteId("c");

    private Storage storage;
    private Directory a;
    private Directory b;
    private Directory c;

    @BeforeEach
    void joinInAChain(@TempDir Path folder) {
        storage = Storage.open(folder);
        a = open(A, "first", false);
        b = open(B, "second", true);
        c = open(C, "third", true);
        gossip(b, a);
        gossip(c, b);
    }

    @AfterEach
    void close() {
        storage.close();
    }

    @Test
    void newsOfASiteTravelsThroughOthers() {
        assertThat(a.sitesUp()).containsExactly(A, B);
        gossip(a, b);
        assertThat(a.sitesUp()).containsExactly(A, B, C);
        assertThat(a.address(C)).isEqualTo("third:1");
    }

    @Test
    void anOfferIsSeenByItsBuyerAloneUntilItIsWithdrawn() {
        beat(c, "a");
        gossip(c, b);
        gossip(b, a);
        assertThat(a.members())
                .filteredOn(Member::hasOffer)
                .extracting(Member::site)
                .containsExactly(C);
        assertThat(b.members()).noneMatch(Member::hasOffer);
        beat(c);
        gossip(c, a);
        assertThat(a.members()).noneMatch(Member::hasOffer);
    }

    @Test
    void aSiteWhoseBeatStopsIsDownHoweverOftenItsListingIsRepeated() {
        gossip(a, b);
        assertThat(a.<List<Listing>>withOthers(others -> others.toAsk(2, true, new Random(1))))
                .hasSize(2);
        for (int beats = 0; beats < Acquaintances.SILENCE; beats++) {
            assertThat(a.sitesUp()).containsExactly(A, B, C);
            a.changeOthers(Acquaintances::tick);
        }
        beat(b);
        gossip(b, a);
        assertThat(a.sitesUp()).containsExactly(A, B);
        beat(c);
        gossip(c, b);
        gossip(b, a);
        assertThat(a.sitesUp()).containsExactly(A, B, C);
    }

    @Test
    void aSiteThatRestartsWithinOneBeatFindsThoseThatAnswerItUp() {
        Directory restarted = open(C, "third", false);

        restarted.merge(b.listings(false));

        assertThat(restarted.sitesUp()).contains(B);
    }

    @Test
    void aRestartedSiteRemembersTheOthersAndOutranksItsFarewell() {
        beat(c);
        c.membership().changeOwn(own -> own.setDown(true));
        gossip(c, b);
        assertThat(b.sitesUp()).containsExactly(A, B);
        Directory restarted = open(C, "third", false);
        assertThat(restarted.members()).extracting(Member::up).containsExactly(false, false, true);
        assertThat(restarted.isFounder()).isFalse();
        assertThat(b.merge(restarted.listings(false))).containsExactly("third:1");
        assertThat(b.sitesUp()).containsExactly(A, B, C);
    }

    @Test
    void anotherFederationIsRefused() {
        Directory stranger = open(new SiteId("d"), "fourth", false);
        assertThatThrownBy(() -> a.merge(stranger.listings(false)))
                .hasMessage("d and a belong to different federations");
        assertThat(a.members()).hasSize(2);
    }

    private Directory open(SiteId site, String host, boolean joins) {
        return new Directory(
                site,
                host + ":1",
                joins,
                PagesConfig.USUAL,
                new Surroundings(
                        null, storage.records(host), Ticker.systemTicker(), InstantSource.system(), new Random()));
    }

    private static void beat(Directory site, String... favoured) {
        site.membership()
                .changeOwn(own -> own.setBeat(own.getBeat() + 1).clearFavoured().addAllFavoured(List.of(favoured)));
    }

    private static void gossip(Directory caller, Directory called) {
        called.merge(caller.listings(false));
        caller.merge(called.listings(false));
    }
}
