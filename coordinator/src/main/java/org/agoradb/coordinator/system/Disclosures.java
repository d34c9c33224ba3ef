package org.agoradb.coordinator.system;

import com.google.common.collect.Maps;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.schema.Statistics;
import org.agoradb.core.schema.SystemTable;
import org.agoradb.core.wire.Caller;
import org.agoradb.core.wire.Peers;
import org.agoradb.core.wire.Unary;
import org.agoradb.core.wire.ValueCodec;
import org.agoradb.proto.Disclosed;
import org.agoradb.proto.DisclosureGrpc;
import org.agoradb.proto.DisclosureRequest;
import org.agoradb.proto.Row;
import org.agoradb.transactions.Answers;
import org.jspecify.annotations.Nullable;

/** System tables of which every site has some rows. It serves this site's, and gathers those of the sites that it knows to be up. */
public final class Disclosures extends DisclosureGrpc.DisclosureImplBase {
    private static final Duration DEADLINE = Duration.ofSeconds(10);

    /** These show what statements said of a table, and how much they read of it. */
    private static final Set<String> CONFIDENTIAL =
            Set.of("queries", "bids", "tasks", "frontier", "streams", "continuous_queries");

    private final Map<String, SystemTable> own = new LinkedHashMap<>();
    private final Peers peers;
    private final Supplier<List<SiteId>> sitesUp;
    private final Statistics statistics;

    public Disclosures(List<SystemTable> own, Peers peers, Supplier<List<SiteId>> sitesUp, Statistics statistics) {
        this.statistics = statistics;
        own.forEach(table -> this.own.put(table.name().name(), table));
        this.peers = peers;
        this.sitesUp = sitesUp;
    }

    public List<SystemTable> tables() {
        return own.values().stream()
                .map(table ->
                        new SystemTable(table.name(), table.columnNames(), table.columnTypes(), () -> gather(table)))
                .toList();
    }

    @Override
    public void disclose(DisclosureRequest request, StreamObserver<Disclosed> answer) {
        Unary.reply(answer, () -> {
            Disclosed.Builder rows = Disclosed.newBuilder();
            Optional.ofNullable(own.get(request.getTable()))
                    .filter(table -> !CONFIDENTIAL.contains(request.getTable()) || isInAudience(Caller.site()))
                    .ifPresent(table -> table.rows().get().forEach(row -> rows.addRows(ValueCodec.encodeRow(row))));
            return CompletableFuture.completedFuture(rows.build());
        });
    }

    private boolean isInAudience(Optional<SiteId> caller) {
        return statistics
                .audience()
                .map(sites -> caller.filter(sites::contains).isPresent())
                .orElse(true);
    }

    private List<List<@Nullable Object>> gather(SystemTable table) {
        DisclosureRequest request =
                DisclosureRequest.newBuilder().setTable(table.name().name()).build();
        Map<SiteId, CompletableFuture<Disclosed>> answers = Maps.toMap(
                sitesUp.get(),
                site -> Answers.<Disclosed>from(
                        site,
                        answer -> DisclosureGrpc.newStub(peers.channel(site))
                                .withDeadlineAfter(DEADLINE)
                                .disclose(request, answer)));
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (Map.Entry<SiteId, CompletableFuture<Disclosed>> answer : answers.entrySet()) {
            for (Row row : rowsOf(answer.getKey(), answer.getValue())) {
                // A site of another release may know more columns, or fewer.
                rows.add(Arrays.asList(Arrays.copyOf(
                        ValueCodec.decodeRow(row).toArray(), table.columnNames().size())));
            }
        }
        return rows;
    }

    /** A site that has just gone down is left out like one that is known to be. */
    private List<Row> rowsOf(SiteId site, CompletableFuture<Disclosed> answer) {
        try {
            return Answers.await(answer, () -> {
                        if (!sitesUp.get().contains(site)) {
                            throw Problem.UNREACHABLE.with(site, "it is down");
                        }
                    })
                    .getRowsList();
        } catch (AgoraException e) {
            if (e.is(Problem.UNREACHABLE)) {
                return List.of();
            }
            throw e;
        }
    }
}
