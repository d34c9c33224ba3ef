package org.agoradb.coordinator.quality;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Money;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Eligibility;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Receive;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Operator.Sort;
import org.agoradb.core.plan.SortKey;
import org.agoradb.core.plan.StridedPlan;
import org.agoradb.core.plan.Task;
import org.agoradb.core.type.HashRange;
import org.agoradb.core.type.SqlType;

/** Plans in which task n scans fragment n of one table at site n, and a last task takes in all their rows. */
public final class Plans {
    private static final TableId TABLE = TableId.parse("00000000-0000-0000-0000-000000000001");
    private static final List<Column> COLUMNS = List.of(new Column(1, "k", SqlType.INTEGER));
    private static final Receive ROWS = new Receive(1, COLUMNS, 1, List.of(1.0));

    public static final Operator FORWARDED = ROWS;
    public static final Operator SORTED =
            new Sort(ROWS, List.of(new SortKey(COLUMNS.get(0), false, false)), 0, OptionalLong.empty());

    private Plans() {}

    public static Operator limited(long rows) {
        return new Sort(ROWS, List.of(), 0, OptionalLong.of(rows));
    }

    public static StridedPlan of(int fragments, Operator last) {
        TaskId consumer = new TaskId(fragments + 1);
        List<Task> tasks = new ArrayList<>();
        for (int n = 1; n <= fragments; n++) {
            tasks.add(new Task(
                    new TaskId(n),
                    1,
                    new Scan(
                            TABLE,
                            1,
                            new QualifiedName("public", "t"),
                            List.of(n),
                            COLUMNS,
                            List.of(1),
                            Optional.empty(),
                            Optional.empty()),
                    List.of(),
                    new Task.Output(1, OptionalInt.empty(), List.of(new Task.Route(consumer, HashRange.ALL))),
                    Optional.of(site(n)),
                    Eligibility.PLAIN));
        }
        tasks.add(new Task(
                consumer,
                2,
                last,
                List.of(new Task.Input(1, tasks.stream().map(Task::id).toList())),
                new Task.Output(0, OptionalInt.empty(), List.of()),
                Optional.empty(),
                Eligibility.PLAIN));
        return new StridedPlan(tasks);
    }

    public static FragmentId fragment(int number) {
        return new FragmentId(TABLE, number);
    }

    public static SiteId site(int number) {
        return new SiteId("site" + number);
    }

    public static Bid bid(int task, int site, double credits, long millis, long leadMillis) {
        return new Bid(
                new TaskId(task),
                site(site),
                Money.ofCredits(credits),
                Duration.ofMillis(millis),
                Duration.ofSeconds(20),
                List.of(),
                Optional.empty(),
                Duration.ofMillis(leadMillis));
    }
}
