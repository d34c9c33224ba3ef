package org.agoradb.security;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.agoradb.proto.RosterEntry;

class RollTest {
    @Property(tries = 200, seed = "1")
    void replicasAgreeInWhateverOrderTheyHearOfChanges(@ForAll long seed) {
        Random random = new Random(seed);
        List<RosterEntry> entries = new ArrayList<>();
        for (int time = 0; time < 6; time++) {
            for (String author : List.of("paris", "tokyo")) {
                RosterEntry.Builder entry = RosterEntry.newBuilder()
                        .setName("n" + random.nextInt(3))
                        .setTime(time)
                        .setAuthor(author)
                        .setWithdrawn(random.nextInt(3) == 0);
                entries.add((random.nextBoolean()
                                ? entry.setRole(RosterEntry.Role.newBuilder().setLogin(random.nextBoolean()))
                                : entry.setExpulsion(RosterEntry.Expulsion.getDefaultInstance()))
                        .build());
            }
        }
        Roll inOrder = heard(entries);
        Collections.shuffle(entries, random);
        Roll shuffled = heard(entries);

        assertThat(shuffled.roles()).isEqualTo(inOrder.roles());
        assertThat(shuffled.expelled()).isEqualTo(inOrder.expelled());
        assertThat(shuffled.fingerprint()).isEqualTo(inOrder.fingerprint());
    }

    private static Roll heard(List<RosterEntry> entries) {
        Roll roll = Roll.EMPTY;
        for (RosterEntry entry : entries) {
            roll = roll.with(roll.news(List.of(entry)));
        }
        return roll;
    }
}
