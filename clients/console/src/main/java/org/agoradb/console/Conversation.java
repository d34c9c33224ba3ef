package org.agoradb.console;

import com.google.common.base.Ascii;
import io.grpc.Channel;
import io.grpc.StatusException;
import io.grpc.stub.BlockingClientCall;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.agoradb.core.command.Script;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.type.ValueText;
import org.agoradb.core.wire.Failures;
import org.agoradb.core.wire.ValueCodec;
import org.agoradb.proto.Failure;
import org.agoradb.proto.Instruction;
import org.agoradb.proto.OpenSession;
import org.agoradb.proto.Outcome;
import org.agoradb.proto.Row;
import org.agoradb.proto.SessionOpened;
import org.agoradb.proto.SqlGrpc;
import org.jspecify.annotations.Nullable;

/** One SQL session, which runs an errand's statements up to the first that fails. */
final class Conversation implements AutoCloseable {
    private static final int MOST_STATEMENTS = 200;
    private static final int MOST_ROWS_SHOWN = 1000;
    private static final int MOST_ROWS_READ = 20_000;
    private static final int MOST_CHARACTERS = 2 << 20;
    private static final int LONGEST_VALUE = 10_000;
    private static final SiteId HERE = new SiteId("of the console");

    private final SqlGrpc.SqlBlockingV2Stub service;
    private final Errand errand;
    private @Nullable BlockingClientCall<?, SessionOpened> opening;
    private @Nullable BlockingClientCall<Instruction, Outcome> statement;
    private boolean cancelled;
    private String session = "";
    private boolean inTransaction;
    private long characters;

    Conversation(Channel channel, Errand errand) {
        this.service = SqlGrpc.newBlockingV2Stub(channel);
        this.errand = errand;
    }

    Transcript holdAs(String user) {
        List<Transcript.Result> results = new ArrayList<>();
        String sql = "";
        try {
            List<String> statements = statements();
            opening = service.open(OpenSession.newBuilder()
                    .setUser(user)
                    .putSettings("budget", errand.budget())
                    .build());
            session = opening.read().getSession();
            List<@Nullable String> latest = List.of();
            for (String next : statements) {
                sql = next;
                Transcript.Result result = run(sql, errand.parameters(), false);
                List<@Nullable String> price = errand.typed() && !result.cut() ? price() : latest;
                results.add(price.equals(latest) ? result : result.costing(price));
                latest = price;
            }
            return new Transcript(results, null, inTransaction);
        } catch (AgoraException e) {
            return failed(results, sql, e);
        } catch (StatusException e) {
            return failed(results, sql, Failures.fromStatus(e, HERE));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return failed(results, sql, Problem.SHUTTING_DOWN.with());
        }
    }

    /** The statement that is running still says whether it took effect, and no later one starts. */
    synchronized void cancel() {
        cancelled = true;
        try {
            if (statement != null) {
                statement.write(Instruction.newBuilder()
                        .setCancel(Instruction.Cancel.getDefaultInstance())
                        .build());
            }
        } catch (StatusException ended) {
            // Its reader hears why.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        if (opening != null) {
            opening.cancel("the errand is done", null);
        }
    }

    private Transcript failed(List<Transcript.Result> results, String sql, AgoraException failure) {
        return new Transcript(
                results, Transcript.Mistake.in(sql, failure), inTransaction && !failure.is(Problem.OUTCOME_UNKNOWN));
    }

    private List<String> statements() {
        Script script = new Script(new StringReader(errand.sql()));
        List<String> statements = new ArrayList<>();
        try {
            for (Optional<Script.Entry> next = script.next(); next.isPresent(); next = script.next()) {
                statements.add(next.get().sql());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (statements.size() > MOST_STATEMENTS) {
            throw Problem.PAST_LIMIT
                    .with("the console runs up to " + MOST_STATEMENTS + " statements at a time")
                    .hint("Use agora sql -f.");
        }
        return statements;
    }

    private List<@Nullable String> price() throws InterruptedException, StatusException {
        List<@Nullable String> row =
                run("SHOW last_query", List.of(), true).rows().get(0);
        return row.get(0) == null ? List.of() : row;
    }

    /** A statement of the console's {@code own} is neither cut short nor cancelled. */
    private Transcript.Result run(String sql, List<String> parameters, boolean own)
            throws InterruptedException, StatusException {
        BlockingClientCall<Instruction, Outcome> call = start(sql, parameters, own);
        Outcome.Columns heading = Outcome.Columns.getDefaultInstance();
        List<List<@Nullable String>> rows = new ArrayList<>();
        Long changed = null;
        boolean cut = false;
        try {
            for (Outcome part = call.read(); !part.hasEnd() && !cut; part = cut ? part : call.read()) {
                if (part.hasColumns()) {
                    heading = part.getColumns();
                } else if (part.hasCounts()) {
                    changed = part.getCounts().getCounts(0);
                    inTransaction = part.getCounts().getState().getInTransaction();
                }
                for (Row row : part.getRows().getRowsList()) {
                    cut = !own && isFull(rows);
                    if (!cut) {
                        rows.add(spelled(row));
                    }
                }
            }
        } finally {
            finish(call);
        }
        return new Transcript.Result(
                sql,
                heading.getColumnsList().stream()
                        .map(column -> new Transcript.Heading(
                                column.getName(),
                                ValueCodec.decodeType(column.getType()).isNumber()))
                        .toList(),
                rows,
                cut,
                changed,
                heading.getWarningsList().stream().map(Failure::getMessage).toList(),
                List.of());
    }

    private synchronized BlockingClientCall<Instruction, Outcome> start(
            String sql, List<String> parameters, boolean own) throws InterruptedException, StatusException {
        if (cancelled && !own) {
            throw Problem.CANCELLED.with("user request");
        }
        BlockingClientCall<Instruction, Outcome> call = service.execute();
        call.write(Instruction.newBuilder()
                .setRun(Instruction.Run.newBuilder()
                        .setSession(session)
                        .setSql(sql)
                        .addParameters(ValueCodec.encodeRow(parameters)))
                .build());
        statement = own ? null : call;
        return call;
    }

    private synchronized void finish(BlockingClientCall<Instruction, Outcome> call) {
        statement = null;
        call.cancel("no more rows are wanted", null);
    }

    private boolean isFull(List<?> rows) {
        return rows.size() == (errand.typed() ? MOST_ROWS_SHOWN : MOST_ROWS_READ) || characters > MOST_CHARACTERS;
    }

    private List<@Nullable String> spelled(Row row) {
        List<@Nullable String> texts = new ArrayList<>();
        for (Object value : ValueCodec.decodeRow(row)) {
            String text = value == null ? null : Ascii.truncate(ValueText.format(value), LONGEST_VALUE, "…");
            characters += text == null ? 1 : 1 + text.length();
            texts.add(text);
        }
        return texts;
    }
}
