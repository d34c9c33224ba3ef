package org.agoradb.core.schema;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.agoradb.core.id.SiteId;
import org.junit.jupiter.api.Test;

class PlacementTest {
    private static final SiteId A = new SiteId("a");
    private static final SiteId B = new SiteId("b");

    /** Each site changes only ranges on which it is up to date, as a holder does, and gossips at random. */
    @Test
    void sitesThatHearEachOtherInAnyOrderAgreeOnTheLatestArrangement() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            Placement truth = placement(new Fragment(1, null, null, A, 1));
            List<Placement> views = new ArrayList<>(Collections.nCopies(4, truth));
            for (int number = 2; number < 80; number += 2) {
                int site = random.nextInt(views.size());
                Placement view = views.get(site)
                        .updated(views.get(random.nextInt(views.size())).fragments());
                int first = random.nextInt(view.fragments().size());
                List<Fragment> old = view.fragments()
                        .subList(first, Math.min(view.fragments().size(), first + 1 + random.nextInt(2)));
                if (truth.fragments().containsAll(old)) {
                    List<Fragment> made = rearranged(old, number, random.nextLong(1000));
                    view = view.updated(made);
                    truth = truth.updated(made);
                    assertThat(view.fragments()).containsAll(made);
                }
                views.set(site, view);
            }
            Collections.shuffle(views, random);
            assertThat(views.stream().reduce((one, other) -> one.updated(other.fragments())))
                    .as("seed %d", seed)
                    .contains(truth);
        }
    }

    @Test
    void aPromotionOutranksWhatTheFormerOwnerDidUnheard() {
        Placement cutOff = placement(new Fragment(2, null, 5L, A, 7), new Fragment(3, 5L, null, A, 9));
        Placement promoted = placement(new Fragment(1, null, null, B, 2 + Fragment.PROMOTION));

        assertThat(cutOff.updated(promoted.fragments())).isEqualTo(promoted);
        assertThat(promoted.updated(cutOff.fragments())).isEqualTo(promoted);
    }

    @Test
    void forkedHistoriesNeverLeaveARangeWithoutAFragment() {
        Placement coalesced = placement(new Fragment(3, null, null, A, 5));
        Placement promoted =
                placement(new Fragment(1, null, 5L, B, 2 + Fragment.PROMOTION), new Fragment(2, 5L, null, A, 1));

        assertThat(coalesced.updated(promoted.fragments())).isEqualTo(promoted);
        assertThat(promoted.updated(coalesced.fragments())).isEqualTo(promoted);
    }

    private static List<Fragment> rearranged(List<Fragment> old, int number, long point) {
        Fragment first = old.get(0);
        long epoch = old.stream().mapToLong(Fragment::epoch).max().orElseThrow() + 1;
        if (old.size() == 1 && first.covers(point) && first.covers(point - 1)) {
            return List.of(
                    new Fragment(number, first.lower(), point, A, epoch),
                    new Fragment(number + 1, point, first.upper(), B, epoch));
        }
        return List.of(
                new Fragment(number, first.lower(), old.get(old.size() - 1).upper(), B, epoch));
    }

    private static Placement placement(Fragment... fragments) {
        return new Placement(Placement.Scheme.RANGE, 1, List.of(fragments));
    }
}
