package org.agoradb.streams.flow;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.wire.EncodedRow;
import org.agoradb.core.wire.Failures;
import org.agoradb.core.wire.ValueCodec;
import org.agoradb.proto.Cargo;
import org.agoradb.proto.Failure;
import org.agoradb.proto.FlowSpec;
import org.agoradb.proto.Round;
import org.jspecify.annotations.Nullable;

/** One task of one stage. What is for a later stage passes straight through, to the task of its own number. */
public final class Station implements AutoCloseable {
    private static final long MOST_BYTES = 96 << 20;

    private final Flow flow;
    private final int stage;
    private final int task;
    private final int receivers;
    private final Gathering gathering;
    private List<Consignment> out = List.of();
    private long bytes;
    private @Nullable Failure failure;

    public Station(FlowSpec spec, int stage, int task) {
        this.flow = new Flow(spec, this::send);
        this.stage = stage;
        this.task = task;
        this.receivers = stage == flow.stages() ? 1 : spec.getParallelism();
        this.gathering = new Gathering(stage <= 1 ? 1 : spec.getParallelism());
    }

    /** Takes one sender's part of a round. After the last, it gives its own for each receiver, by that one's number. */
    public void accept(Round part, ObjIntConsumer<Round> next) {
        List<Round> parts = gathering.add(part);
        if (parts.isEmpty()) {
            return;
        }
        out = Stream.generate(Consignment::new).limit(receivers).toList();
        bytes = 0;
        parts.stream().filter(Round::hasFailure).findFirst().ifPresent(failed -> failure = failed.getFailure());
        try {
            if (failure == null) {
                work(parts);
            }
        } catch (RuntimeException e) {
            failure = Failures.encode(AgoraException.of(e));
        } catch (StackOverflowError e) {
            failure = Failures.encode(Problem.PAST_LIMIT.with("the statement is nested too deeply"));
        }
        Round head = parts.get(0);
        for (int receiver = 0; receiver < receivers; receiver++) {
            Round.Builder round = failure == null
                    ? out.get(receiver).build().toBuilder()
                    : Round.newBuilder().setFailure(failure);
            next.accept(
                    round.setSender(task)
                            .setWatermark(head.getWatermark())
                            .setFlush(head.getFlush())
                            .setLatest(head.getLatest())
                            .setSave(head.getSave())
                            .build(),
                    receiver);
        }
    }

    private void work(List<Round> parts) {
        Round head = parts.get(0);
        head.getChangesList().forEach(change -> flow.tables.apply(change, stage));
        if (task == 0 && stage < flow.stages()) {
            out.forEach(each -> each.round.addAllChanges(head.getChangesList()));
        }
        Round.Builder onward = out.get(task % receivers).round;
        for (Round part : parts) {
            part.getRestoredList().forEach(this::restore);
            onward.addAllSaved(part.getSavedList());
            part.getCallsMap().forEach(this::count);
        }
        for (Round part : parts) {
            for (Cargo cargo : part.getCargoList()) {
                Flow.Port port = flow.ports.get(cargo.getPort());
                if (port.stage() == stage) {
                    cargo.getRowsList().forEach(row -> port.intake().accept(new EncodedRow(row.toByteArray())));
                } else {
                    onward.addCargo(cargo);
                }
            }
        }
        for (int number = 0; number < flow.holders.size(); number++) {
            Flow.Holder holder = flow.holders.get(number);
            if (holder.stage() == stage) {
                if (head.getFlush()) {
                    holder.operator().fallSilent(head.getLatest());
                }
                holder.operator().advance(head.getWatermark(), head.getFlush());
                if (head.getSave()) {
                    onward.addSaved(saved(number, holder.operator()));
                }
            }
        }
        flow.guests.report(this::count);
    }

    private void count(String function, long calls) {
        Round.Builder onward = out.get(task % receivers).round;
        onward.putCalls(function, onward.getCallsOrDefault(function, 0) + calls);
    }

    private void send(int port, long hash, List<@Nullable Object> row) {
        out.get((int) (hash % receivers)).add(port, encoded(row));
    }

    private ByteString encoded(List<@Nullable Object> row) {
        ByteString encoded = ValueCodec.encodeRow(row).toByteString();
        bytes += encoded.size();
        if (bytes > MOST_BYTES) {
            throw Problem.PAST_LIMIT.with("a task of a query that does not end may give or keep at most "
                    + (MOST_BYTES >> 20) + " MiB at once");
        }
        return encoded;
    }

    private Cargo saved(int number, Stateful operator) {
        Cargo.Builder state = Cargo.newBuilder().setPort(number);
        operator.save((route, kind, first, rest) -> {
            List<@Nullable Object> row = new ArrayList<>(List.of(route.hash(), kind));
            row.addAll(first);
            row.addAll(rest);
            state.addRows(encoded(row));
        });
        return state.build();
    }

    /** A checkpoint may be of another number of tasks. */
    private void restore(Cargo state) {
        Flow.Holder holder = flow.holders.get(state.getPort());
        for (ByteString bytes : state.getRowsList()) {
            List<@Nullable Object> row = new ArrayList<>(new EncodedRow(bytes.toByteArray()));
            if (holder.stage() == stage) {
                holder.operator().restore((Long) requireNonNull(row.get(1)), row.subList(2, row.size()));
            } else {
                out.get((int) ((Long) requireNonNull(row.get(0)) % receivers)).restore(state.getPort(), bytes);
            }
        }
    }

    @Override
    public void close() {
        flow.guests.close();
    }
}
