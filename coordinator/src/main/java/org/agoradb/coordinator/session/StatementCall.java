package org.agoradb.coordinator.session;

import com.google.common.collect.Lists;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.agoradb.coordinator.market.Cancellation;
import org.agoradb.coordinator.market.Run;
import org.agoradb.coordinator.write.Rows;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.log.QueryLog;
import org.agoradb.core.plan.Column;
import org.agoradb.core.type.Interval;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.ValueText;
import org.agoradb.core.wire.Failures;
import org.agoradb.core.wire.Outlet;
import org.agoradb.core.wire.RowBatcher;
import org.agoradb.core.wire.UnparsedRows;
import org.agoradb.core.wire.ValueCodec;
import org.agoradb.optimizer.Signature;
import org.agoradb.proto.Instruction;
import org.agoradb.proto.Outcome;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One statement, from the client's instruction to the last message of its outcome. */
final class StatementCall {
    private static final Logger LOG = LoggerFactory.getLogger(StatementCall.class);

    private final Outlet<Outcome> client;
    private final IdleReaders idleReaders;
    private final BatchQueue batches;
    private final Cancellation cancellation = new Cancellation();
    private volatile boolean streaming;
    private volatile boolean abandoned;
    private volatile Runnable lateFailure = () -> {};

    /** Once it is, the call may be the next statement's, and a late cancellation must leave it alone. */
    private final AtomicBoolean over = new AtomicBoolean();

    StatementCall(Outlet<Outcome> client, IdleReaders idleReaders, BatchQueue batches) {
        this.idleReaders = idleReaders;
        this.batches = batches;
        this.client = client;
    }

    boolean isOver() {
        return over.get();
    }

    void abandon() {
        abandoned = true;
        cancel("the client's going away");
    }

    void cancel(String cause) {
        end(Problem.CANCELLED.with(cause));
    }

    /** A write is left to say for itself whether it took effect. A query may be waiting on a client that does not read. */
    private void end(AgoraException reason) {
        cancellation.cancel(reason);
        if (streaming && over.compareAndSet(false, true)) {
            spoilUnlessAbandoned();
            client.fail(reason);
        }
    }

    void refuse(AgoraException reason) {
        client.fail(reason);
    }

    void run(Session session, Instruction.Run request) {
        Reply reply = new Reply(client, request.getKeepOpen());
        session.begin(cancellation);
        try {
            idleReaders.makeRoom();
            if (request.getInTransaction()) {
                session.joinTransaction(cancellation);
            }
            lateFailure = session.lateFailure();
            List<List<@Nullable Object>> parameters =
                    UnparsedRows.in(request, Instruction.Run.PARAMETERS_FIELD_NUMBER, request.getParametersList());
            if (request.getBatch()) {
                batches.run(
                        parameters,
                        request.getSerializedSize(),
                        cancellation::check,
                        () -> runBatch(session, request.getSql(), parameters, reply));
            } else if (request.getDescribe()) {
                Signature signature = session.describe(request.getSql());
                reply.add(Outcome.newBuilder()
                        .setColumns(heading(signature.columns())
                                .addAllParameters(Lists.transform(signature.parameters(), ValueCodec::encodeType))));
            } else {
                runOnce(session, request, parameters.isEmpty() ? List.of() : parameters.get(0), reply);
            }
            if (over.compareAndSet(false, true)) {
                reply.end();
            }
        } catch (StackOverflowError e) {
            fail(session, Problem.PAST_LIMIT.with("the statement is nested too deeply"));
        } catch (RuntimeException | AssertionError | OutOfMemoryError e) {
            fail(session, AgoraException.of(e));
        } finally {
            session.finish(cancellation);
            QueryLog.leave();
        }
    }

    private void fail(Session session, AgoraException failure) {
        if (failure.is(Problem.INTERNAL)) {
            LOG.error("A statement failed", failure);
        }
        try {
            if (streaming) {
                spoilUnlessAbandoned();
            } else {
                session.failed();
            }
        } finally {
            over.set(true);
            client.fail(failure);
        }
    }

    /** An application may leave a result unread, which is no failure. */
    private void spoilUnlessAbandoned() {
        if (!abandoned) {
            lateFailure.run();
        }
    }

    private void runBatch(Session session, String sql, List<List<@Nullable Object>> parameters, Reply reply) {
        Outcome.Counts.Builder counts = Outcome.Counts.newBuilder();
        try {
            session.executeBatch(sql, parameters, cancellation, counts::addCounts);
        } finally {
            reply.add(Outcome.newBuilder().setCounts(counts.setState(session.state())));
            reply.flush();
        }
    }

    private void runOnce(Session session, Instruction.Run request, List<@Nullable Object> parameters, Reply reply) {
        Optional<Result> keys = request.hasKeys()
                ? session.executeReturning(
                        request.getSql(), parameters, request.getKeys().getColumnsList(), cancellation)
                : Optional.empty();
        Result result = keys.orElseGet(() -> session.execute(request.getSql(), parameters, cancellation));
        if (result instanceof Result.Count count) {
            reply.add(Outcome.newBuilder()
                    .setCounts(Outcome.Counts.newBuilder()
                            .addCounts(count.changed())
                            .setState(session.state())));
        } else {
            send((Result.Table) result, keys.isPresent(), request.getFetchRows(), reply);
        }
    }

    private static Outcome.Columns.Builder heading(List<Column> columns) {
        Outcome.Columns.Builder heading = Outcome.Columns.newBuilder();
        columns.forEach(column ->
                heading.addColumnsBuilder().setName(column.name()).setType(ValueCodec.encodeType(column.type())));
        return heading;
    }

    private void send(Result.Table table, boolean keys, int fetchRows, Reply reply) {
        try (Rows rows = table.rows()) {
            Outcome.Columns.Builder columns = heading(table.columns()).setKeys(keys);
            table.warnings()
                    .forEach(warning -> columns.addWarningsBuilder()
                            .setSqlState(warning.sqlState())
                            .setMessage(warning.getMessage()));
            reply.add(Outcome.newBuilder().setColumns(columns));
            streaming = rows instanceof Run || rows.isEndless();
            if (rows.isEndless()) {
                reply.flush();
            }
            RowBatcher batcher = new RowBatcher(batch -> {
                idleReaders.await(client, this::end);
                reply.add(Outcome.newBuilder()
                        .setRows(Outcome.Rows.newBuilder()
                                .addAllRows(batch)
                                .addAllWarnings(Lists.transform(rows.takeWarnings(), Failures::encode))));
            });
            long sent = 0;
            for (List<@Nullable Object> row = rows.next(); row != null; row = rows.next()) {
                batcher.add(shown(row, table.columns()));
                if ((fetchRows > 0 && ++sent % fetchRows == 0) || rows.mayPause()) {
                    batcher.flush();
                    reply.flush();
                }
            }
            batcher.flush();
        }
    }

    private static List<@Nullable Object> shown(List<@Nullable Object> row, List<Column> columns) {
        List<@Nullable Object> shown = new ArrayList<>(columns.size());
        for (int i = 0; i < columns.size(); i++) {
            Object value = row.get(i);
            if (value instanceof BigDecimal number && columns.get(i).type().is(SqlType.Kind.NUMERIC)) {
                shown.add(ValueText.trimmed(number));
            } else {
                shown.add(value instanceof Interval ? ValueText.format(value) : value);
            }
        }
        return shown;
    }
}
