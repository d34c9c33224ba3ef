package org.agoradb.streams.host;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.agoradb.catalog.Catalog;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.schema.Streaming;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.type.Micros;
import org.agoradb.core.type.ValueText;
import org.agoradb.core.wire.Peers;
import org.agoradb.core.wire.SchemaCodec;
import org.agoradb.proto.FlowSpec;
import org.agoradb.proto.Origin;
import org.agoradb.proto.StreamHead;
import org.agoradb.providers.functions.FunctionHost;
import org.agoradb.security.Inspector;
import org.agoradb.streams.flow.Flow;
import org.agoradb.streams.log.Leaders;
import org.agoradb.transactions.Transactions;

/** What running a query needs of its site. */
public record Venue(
        SiteId self,
        Catalog catalog,
        Transactions transactions,
        Peers peers,
        Leaders leaders,
        Inspector inspector,
        FunctionHost functions) {
    /** That of what this site asks for on a user's behalf. */
    public Origin origin(String requester) {
        return Origin.newBuilder().setHome(self.name()).setRequester(requester).build();
    }

    /** Today's definition of what a scan reads. */
    public TableDefinition table(Scan scan) {
        TableDefinition table = catalog.table(scan.table())
                .or(() -> {
                    catalog.refresh(scan.table(), List.of());
                    return catalog.table(scan.table());
                })
                .orElseThrow(() -> Problem.NO_SUCH_TABLE.with(scan.name().name()));
        for (int i = 0; i < scan.columns().size(); i++) {
            int id = scan.columnIds().get(i);
            if (table.columns().stream().noneMatch(column -> column.id() == id)) {
                throw Problem.NO_SUCH_COLUMN.with(scan.columns().get(i).name());
            }
        }
        return table;
    }

    /** Each stream that a plan reads, once. */
    public List<TableDefinition> streams(Operator plan) {
        return List.copyOf(plan.all(Scan.class).stream()
                .map(this::table)
                .filter(table -> table.events().isPresent())
                .collect(Collectors.toMap(TableDefinition::id, table -> table, (one, same) -> one, LinkedHashMap::new))
                .values());
    }

    /** Without the modules of its functions. */
    public FlowSpec.Builder flow(Operator plan) {
        FlowSpec.Builder spec = FlowSpec.newBuilder().setPlan(SchemaCodec.encode(plan));
        streams(plan)
                .forEach(stream -> spec.putTimeColumns(
                        stream.id().toString(), stream.events().orElseThrow().timeColumn()));
        return spec;
    }

    /** Throws unless this site may have, on a user's behalf, all that a plan reads. */
    void checkReading(Operator plan, Origin origin) {
        plan.all(Scan.class).forEach(scan -> inspector.checkReading(table(scan), origin, scan.columnIds(), self));
    }

    /** Where a plan begins if it is started now. Refuses one that could not run. */
    public Streaming.Start start(Operator plan, Optional<Instant> at, Runnable check) {
        Flow unused = new Flow(flow(plan).build());
        List<Streaming.Position> positions = new ArrayList<>();
        Timestamp since = transactions.after(Timestamp.ORIGIN);
        for (TableDefinition stream : streams(plan)) {
            StreamHead head = leaders.locate(
                    stream, at.map(time -> OptionalLong.of(Micros.of(time))).orElse(OptionalLong.empty()), check);
            if (head.getIncomplete()) {
                throw Problem.EVENTS_GONE
                        .with(stream.name().name(), "all the events from " + ValueText.format(at.orElseThrow()))
                        .hint("Some are older than its RETENTION. Start later.");
            }
            positions.add(new Streaming.Position(
                    stream.id(),
                    head.getPosition().getIndex(),
                    head.getPosition().getStamp(),
                    head.getPosition().getSilent()));
            since = transactions.after(new Timestamp(head.getClock()));
        }
        return new Streaming.Start(at, positions, since);
    }
}
