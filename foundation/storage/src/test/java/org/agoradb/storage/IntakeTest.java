package org.agoradb.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.type.SqlType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IntakeTest {
    @TempDir
    Path folder;

    private StoredTable t;
    private FragmentId copy;

    @BeforeEach
    void open() {
        t = new StoredTable(folder, SqlType.BIGINT);
        copy = new FragmentId(t.table.id(), 2);
        t.storage.fragments().provide(copy, t.table, Map.of());
    }

    @AfterEach
    void close() {
        t.close();
    }

    @Test
    void aFollowerThatIsInterruptedAtRandomEndsWithTheSameHistory() {
        Random random = new Random(1);
        List<Timestamp> times = new ArrayList<>();
        for (int step = 0; step < 60; step++) {
            long key = random.nextInt(8);
            times.add(t.commit(
                    t.find(key).isEmpty() ? List.of() : List.of(t.idOf(key)),
                    random.nextInt(4) == 0 ? List.of() : List.of(List.of(key))));
            if (random.nextInt(3) == 0) {
                follow(random.nextBoolean());
            }
        }
        follow(false);
        t.restart();
        follow(true);

        times.forEach(time -> assertThat(rowsOf(copy, time)).isEqualTo(rowsOf(t.fragment, time)));
        assertThat(t.storage.fragments().state(copy)).contains(t.state());
        assertThat(t.storage.collector().collect(copy, t.now())).isTrue();
        assertThat(rowsOf(copy, t.now())).isEqualTo(rowsOf(t.fragment, t.now()));
    }

    @Test
    void aFollowerHoldsBackCollectionOnlyWhileItsLeaseLasts() {
        Timestamp seen = t.insert(1L);
        Timestamp last = t.commit(List.of(t.idOf(1L)), List.of());

        t.storage.collector().hold(t.fragment, "follower", seen, Duration.ofHours(1));
        t.storage.collector().collect(t.fragment, t.now());
        assertThat(t.state().forgotten()).isEqualTo(seen);

        t.storage.collector().hold(t.fragment, "follower", seen, Duration.ofNanos(-1));
        t.storage.collector().collect(t.fragment, t.now());
        assertThat(t.state().forgotten()).isEqualTo(last);
    }

    private void follow(boolean toTheEnd) {
        Intake intake = t.storage.fragments().intake(copy, t.table, () -> {});
        Timestamp after = t.storage.fragments().state(copy).orElseThrow().lastCommit();
        t.storage.reader().changes(t.fragment, t.table, after, t.now(), intake);
        intake.flush();
        if (toTheEnd) {
            intake.complete(t.state().lastCommit(), Timestamp.ORIGIN, 0);
        }
    }

    private Map<Long, List<Object>> rowsOf(FragmentId fragment, Timestamp at) {
        Map<Long, List<Object>> rows = new TreeMap<>();
        t.storage.reader().scan(fragment, t.table, at, Optional.empty(), rows::put);
        return rows;
    }
}
