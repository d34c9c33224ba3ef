package org.agoradb.broker;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.agoradb.core.id.SiteId;
import org.agoradb.yellowpages.Member;
import org.junit.jupiter.api.Test;

class CandidatesTest {
    @Test
    void aBusySiteWithAnOfferComesBeforeIdleOnesWithout() {
        Member idle = member("idle", 0, false);
        Member working = member("working", 1, false);
        Member busy = member("busy", 2, true);
        assertThat(Candidates.offersFirst(List.of(idle, working, busy))).containsExactly(busy, idle, working);
    }

    private static Member member(String name, double load, boolean hasOffer) {
        return new Member(new SiteId(name), name + ":1", true, load, false, hasOffer);
    }
}
