package org.agoradb.coordinator.quality;

import java.time.Duration;
import java.util.Locale;
import org.agoradb.core.estimate.Effort;
import org.agoradb.core.market.Bid;
import org.agoradb.core.plan.Task;

/**
 * What is known of one task and the rows that it sends.
 *
 * @param rows those that have reached its consumers
 * @param spent since its last input; for a silent site, since it should have answered
 * @param sending the part of that for which a link or a consumer held it back
 */
public record Monitor(
        Task task, Bid bid, double expectedRows, Stage stage, long rows, Duration spent, Duration sending) {
    public enum Stage {
        /** For its inputs. */
        WAITING,
        QUEUED,
        COMPUTING,
        SENDING,
        /** Its site does not answer. */
        SILENT,
        DONE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * How much longer it will take once it has its inputs. Rows that flow are taken to keep their pace. With nothing to
     * go by, what is overdue is taken to last as long again.
     */
    public Duration remaining() {
        Duration promised = bid.delay();
        return switch (stage) {
            case DONE -> Duration.ZERO;
            case WAITING -> promised;
            case QUEUED, SILENT -> promised.plus(spent);
            case COMPUTING, SENDING -> {
                if (rows > 0 && (double) rows < expectedRows) {
                    yield Effort.delay(spent.toNanos() / 1e9 * (expectedRows - (double) rows) / (double) rows);
                }
                yield spent.compareTo(promised) < 0 ? promised.minus(spent) : spent;
            }
        };
    }

    /** What it will have taken in the end, to set beside its promise. */
    public Duration total() {
        return stage == Stage.WAITING ? bid.delay() : spent.plus(remaining());
    }

    /** Negative if it is ahead. */
    public Duration overrun() {
        return total().minus(bid.delay());
    }
}
