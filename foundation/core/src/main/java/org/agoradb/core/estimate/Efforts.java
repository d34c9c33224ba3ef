package org.agoradb.core.estimate;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.time.Duration;
import java.util.List;
import org.agoradb.core.id.TableId;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Task;
import org.agoradb.core.schema.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * Sizes each task once, however often it is priced, awarded and admitted in a short while. Tasks that find a few rows by
 * key, and differ only in their constants, are sized once for all.
 */
public final class Efforts {
    private static final int MOST_TASKS = 2000;

    /** Statistics are no fresher. */
    private static final Duration LIFE = Duration.ofSeconds(2);

    /** Of a result whose size makes no difference to its price or its delay. */
    private static final int FEW_BYTES = 4 << 10;

    /** {@code computation} is a hash of what the task does with the rows. */
    private record KeyedShape(
            TableId table, List<Integer> fragments, List<Integer> columns, int index, int keys, long computation) {}

    private final Statistics statistics;
    private final Cache<KeyedShape, Effort> byShape = CacheBuilder.newBuilder()
            .maximumSize(MOST_TASKS)
            .expireAfterWrite(LIFE)
            .build();
    private final Cache<Task, Effort> byIdentity = CacheBuilder.newBuilder()
            .weakKeys()
            .maximumSize(MOST_TASKS)
            .expireAfterWrite(LIFE)
            .build();

    public Efforts(Statistics statistics) {
        this.statistics = statistics;
    }

    public Effort of(Task task) {
        KeyedShape shape = task.output().routes().isEmpty() ? keyedShape(task.plan(), 0) : null;
        Effort effort = shape == null ? null : byShape.getIfPresent(shape);
        if (effort == null) {
            effort = byIdentity.getIfPresent(task);
        }
        if (effort == null) {
            effort = Effort.of(task, statistics);
            if (shape != null && effort.bytesSent() <= FEW_BYTES) {
                byShape.put(shape, effort);
            } else {
                byIdentity.put(task, effort);
            }
        }
        return effort;
    }

    public Effort untilFirstRow(Task task) {
        return of(task).untilFirstRow(task, statistics);
    }

    private static @Nullable KeyedShape keyedShape(Operator plan, long above) {
        if (plan instanceof Filter filter) {
            return keyedShape(filter.input(), mixed(above, List.of(filter.condition())));
        } else if (plan instanceof Project project) {
            return keyedShape(project.input(), mixed(above, project.values()));
        } else if (plan instanceof Scan scan && scan.lookup().isPresent()) {
            Scan.Lookup lookup = scan.lookup().get();
            return new KeyedShape(
                    scan.table(),
                    scan.fragments(),
                    scan.columnIds(),
                    lookup.index(),
                    lookup.keys().size(),
                    above);
        }
        return null;
    }

    private static long mixed(long seed, List<? extends Expression> expressions) {
        long hash = 31 * seed + expressions.size();
        for (Expression expression : expressions) {
            hash = expression instanceof Call call
                    ? mixed(31 * hash + call.function().name().hashCode(), call.operands())
                    : 31 * hash + (expression instanceof Column column ? column.id() : -1);
        }
        return hash;
    }
}
