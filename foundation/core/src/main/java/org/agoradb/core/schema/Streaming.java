package org.agoradb.core.schema;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.agoradb.core.id.TableId;
import org.agoradb.core.market.Money;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.type.SqlType;

/** What makes a table a stream or a continuous query. Either has one fragment, and no rows that a user can change. */
public sealed interface Streaming {
    /**
     * A stream. Its fragment's owner keeps its log, and a copy is its standby.
     *
     * @param timeColumn the id of the column by which it is ordered
     * @param slack how far an event may be behind the latest one and still be on time
     * @param timeout the silence after which whatever waits for it goes on
     */
    record Events(int timeColumn, Duration slack, Optional<Duration> timeout, Duration retention)
            implements Streaming {}

    /**
     * A continuous query. Its table is its books: a row for each recent checkpoint, and one for each event that came too late.
     *
     * @param plan as it runs, with its views spelled out
     * @param dependencies what it names, and its target
     * @param budget the most that an hour of hosting may cost
     */
    record Standing(
            Operator plan,
            Set<TableId> dependencies,
            TableId target,
            Wording wording,
            Start start,
            Optional<Money> budget,
            boolean paused)
            implements Streaming {
        public static final List<ColumnDefinition> BOOKS = List.of(
                new ColumnDefinition(1, "stream", SqlType.TEXT, false),
                new ColumnDefinition(2, "event_time", SqlType.TIMESTAMP, false),
                new ColumnDefinition(3, "event", SqlType.TEXT, false),
                new ColumnDefinition(4, "checkpoint", SqlType.BIGINT, false));

        public Standing with(Start other) {
            return new Standing(plan, dependencies, target, wording, other, budget, paused);
        }

        public Standing paused(boolean now) {
            return new Standing(plan, dependencies, target, wording, start, budget, now);
        }
    }

    /** A query as it was written, and the schema in which its names are meant. */
    record Wording(String text, String schema) {}

    /**
     * Where a query begins.
     *
     * @param at it leaves out earlier events
     * @param positions one in each of its streams, once the home site has asked for them
     * @param since it reads no table as of an earlier time
     */
    record Start(Optional<Instant> at, List<Position> positions, Timestamp since) {
        public Start(Optional<Instant> at) {
            this(at, List.of(), Timestamp.ORIGIN);
        }
    }

    /** The place after an entry of a stream's log. */
    record Position(TableId stream, long index, long stamp, boolean silent) {}
}
