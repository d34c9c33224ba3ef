package org.agoradb.yellowpages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Ticker;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.agoradb.core.id.SiteId;
import org.agoradb.storage.Storage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DirectoryTest {
    private static final SiteId A = new SiteId("a");
    private static final SiteId B = new SiteId("b");
    private static final SiteId C = new SiteId("c");

    private final AtomicLong nanos = new AtomicLong();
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
        c.beat(0, false, List.of(A));
        gossip(c, b);
        gossip(b, a);
        assertThat(a.members())
                .filteredOn(Member::hasOffer)
                .extracting(Member::site)
                .containsExactly(C);
        assertThat(b.members()).noneMatch(Member::hasOffer);
        c.beat(0, false, List.of());
        gossip(c, a);
        assertThat(a.members()).noneMatch(Member::hasOffer);
    }

    @Test
    void aSiteWhoseBeatStopsIsDownHoweverOftenItsListingIsRepeated() {
        nanos.addAndGet(Directory.SILENCE.toNanos() + 1);
        b.beat(0, false, List.of());
        gossip(b, a);
        assertThat(a.sitesUp()).containsExactly(A, B);
        c.beat(0, false, List.of());
        gossip(c, b);
        gossip(b, a);
        assertThat(a.sitesUp()).containsExactly(A, B, C);
    }

    @Test
    void aSiteThatRestartsWithinOneBeatFindsThoseThatAnswerItUp() {
        Directory restarted = open(C, "third", false);

        restarted.merge(b.listings());

        assertThat(restarted.sitesUp()).contains(B);
    }

    @Test
    void aRestartedSiteRemembersTheOthersAndOutranksItsFarewell() {
        c.beat(0, false, List.of());
        c.leave();
        gossip(c, b);
        assertThat(b.sitesUp()).containsExactly(A, B);
        Directory restarted = open(C, "third", false);
        assertThat(restarted.members()).extracting(Member::up).containsExactly(false, false, true);
        assertThat(restarted.isFounder()).isFalse();
        assertThat(b.merge(restarted.listings())).containsExactly("third:1");
        assertThat(b.sitesUp()).containsExactly(A, B, C);
    }

    @Test
    void anotherFederationIsRefused() {
        Directory stranger = open(new SiteId("d"), "fourth", false);
        assertThatThrownBy(() -> a.merge(stranger.listings())).hasMessage("d and a belong to different federations");
        assertThat(a.members()).hasSize(2);
    }

    private Directory open(SiteId site, String host, boolean joins) {
        return new Directory(site, host + ":1", joins, storage.records(host), new Ticker() {
            @Override
            public long read() {
                return nanos.get();
            }
        });
    }

    private static void gossip(Directory caller, Directory called) {
        called.merge(caller.listings());
        caller.merge(called.listings());
    }
}
