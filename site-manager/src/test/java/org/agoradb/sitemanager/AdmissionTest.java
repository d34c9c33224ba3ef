package org.agoradb.sitemanager;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Futures;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Capacity;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AdmissionTest {
    private final Admission admission = new Admission(() -> new Capacity(2, 100, 1), 2);
    private final ExecutorService threads = Executors.newCachedThreadPool();

    @AfterEach
    void stop() {
        threads.shutdownNow();
    }

    @Test
    void queuesTasksPastTheCapAndAdmitsTheOldestAwardFirst() throws Exception {
        Admission.Pass first = admission.await(rank("a", 1), 0, () -> {});
        admission.await(rank("a", 2), 0, () -> {});
        Future<Admission.Pass> younger = queue(9, 0);
        Future<Admission.Pass> older = queue(3, 0);
        first.close();
        Admission.Pass admitted = older.get();
        assertThat(younger).isNotDone();
        admitted.close();
        assertThat(younger.get()).isNotNull();
    }

    @Test
    void aTaskThatNeedsMoreMemoryThanThereIsRunsAlone() throws Exception {
        Admission.Pass small = admission.await(rank("a", 1), 10, () -> {});
        Future<Admission.Pass> huge = queue(2, 1000);
        small.close();
        Admission.Pass alone = huge.get();
        Future<Admission.Pass> next = queue(3, 10);
        alone.close();
        assertThat(next.get()).isNotNull();
    }

    @Test
    void aTaskHeldBackByItsConsumerMakesRoom() throws Exception {
        Admission.Pass held = admission.await(rank("a", 1), 100, () -> {});
        Future<Admission.Pass> consumer = queue(2, 100);
        held.send(() -> Futures.getUnchecked(consumer));
        assertThat(consumer.get()).isNotNull();
    }

    @Test
    void aStoppedTaskLeavesTheQueue() {
        Admission.Pass running = admission.await(rank("a", 1), 100, () -> {});
        assertThatThrownBy(() -> admission.await(rank("a", 2), 1, () -> {
                    throw Problem.CANCELLED.with("a test");
                }))
                .hasMessageContaining("a test");
        running.close();
        assertThat(admission.await(rank("a", 3), 1, () -> {})).isNotNull();
    }

    @Test
    void priorityReordersOneHomesTasksAndTakesNoTurnFromAnother() throws Exception {
        Admission.Pass running = admission.await(rank("a", 1), 100, () -> {});
        Future<Admission.Pass> oldest = queue(rank("a", 2), 100);
        Future<Admission.Pass> foreign = queue(rank("b", 3), 100);
        Admission.Rank raised = rank("a", 4);
        Future<Admission.Pass> urgent = queue(raised, 100);

        raised.prioritize(1);
        running.close();

        urgent.get().close();
        Admission.Pass second = foreign.get();
        assertThat(oldest).isNotDone();
        second.close();
        assertThat(oldest.get()).isNotNull();
    }

    /** Returns once the task has been made to wait. */
    private Future<Admission.Pass> queue(long seniority, double bytes) throws InterruptedException {
        return queue(rank("a", seniority), bytes);
    }

    private Future<Admission.Pass> queue(Admission.Rank rank, double bytes) throws InterruptedException {
        CountDownLatch waits = new CountDownLatch(1);
        Future<Admission.Pass> pass = threads.submit(() -> admission.await(rank, bytes, waits::countDown));
        waits.await();
        return pass;
    }

    private static Admission.Rank rank(String home, long seniority) {
        return new Admission.Rank(new SiteId(home), seniority);
    }
}
