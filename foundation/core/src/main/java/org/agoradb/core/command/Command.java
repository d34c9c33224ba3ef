package org.agoradb.core.command;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.schema.TableDefinition;
import org.jspecify.annotations.Nullable;

/** A statement, checked and ready to be carried out. */
public sealed interface Command
        permits Query,
                Change,
                Definition,
                Administration,
                Command.Listing,
                Command.Watch,
                Command.Stand,
                Command.Import,
                Command.Explain,
                Command.Numbered,
                Command.Analyze,
                Command.SetSetting,
                Command.ShowSetting,
                Command.ResetSetting,
                Command.Begin,
                Command.Commit,
                Command.Rollback,
                Command.Settle,
                Command.Reshape,
                Command.Nothing {

    /** A query's answer, which the home site had at hand. */
    record Listing(List<Column> columns, List<List<@Nullable Object>> rows) implements Command {}

    /** {@code SELECT STREAM}, which gives at most {@code limit} rows. */
    record Watch(Operator plan, List<Column> columns, Optional<Instant> startingAt, long limit) implements Command {}

    /** Creates a continuous query, whose start has yet to be found, and its target if that is new. */
    record Stand(TableDefinition query, Optional<TableDefinition> target) implements Command {}

    record Explain(Mode mode, Query query) implements Command {
        public enum Mode {
            PLAN,
            BIDS,
            FRONTIER,
            ANALYZE
        }
    }

    /**
     * An insert that needs identity values. The coordinator reserves that many numbers of the table's counter, which
     * starts at 0, and the first of them completes the change.
     *
     * @param count one row of one BIGINT
     */
    record Numbered(TableDefinition table, RowSource count, LongFunction<Change> startingAt) implements Command {}

    /** Makes foreign tables of those that a site finds in one schema of a source. */
    record Import(SiteId site, String source, String schema, Choice choice, String into) implements Command {
        /** Just the tables named, or else all but those. */
        public record Choice(boolean only, List<String> names) {}
    }

    record Analyze(List<TableDefinition> tables) implements Command {}

    record SetSetting(String name, String value) implements Command {}

    /** The name may be {@code all}. */
    record ShowSetting(String name) implements Command {}

    /** The name may be {@code all}. */
    record ResetSetting(String name) implements Command {}

    record Begin() implements Command {}

    record Commit() implements Command {}

    record Rollback() implements Command {}

    /** An operator's ruling on a transaction that is in doubt. */
    record Settle(String transaction, boolean commit) implements Command {}

    record Reshape(TableId table, Reshaping change) implements Command {}

    /** An {@code IF EXISTS} or {@code IF NOT EXISTS} that found nothing to do. */
    record Nothing() implements Command {}
}
