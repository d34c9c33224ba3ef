package org.agoradb.providers;

import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.agoradb.core.access.Access;
import org.agoradb.core.access.TrustClass;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.ColumnDefinition;
import org.agoradb.core.schema.Foreign;
import org.agoradb.core.schema.Placement;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.wire.SchemaCodec;
import org.agoradb.core.wire.Unary;
import org.agoradb.proto.ImportRequest;
import org.agoradb.proto.Importable;
import org.agoradb.proto.ImportingGrpc;
import org.agoradb.sitemanager.source.Source;

/** Tells a home site what tables a source would give. */
public final class Imports extends ImportingGrpc.ImportingImplBase {
    private static final int MOST_TABLES = 10_000;

    private final SiteId self;
    private final Attachments sources;
    private final Supplier<Map<String, Set<SiteId>>> trustClasses;

    public Imports(SiteId self, Attachments sources, Supplier<Map<String, Set<SiteId>>> trustClasses) {
        this.self = self;
        this.sources = sources;
        this.trustClasses = trustClasses;
    }

    @Override
    public void describe(ImportRequest request, StreamObserver<Importable> answer) {
        Unary.reply(answer, () -> {
            Attachment source = sources.named(request.getSource());
            Optional<TrustClass> trust = sources.trust(source);
            Set<SiteId> permitted = trust.map(known -> trustClasses.get().getOrDefault(known.name(), Set.of(self)))
                    .orElse(Set.of());
            if (trust.isPresent() && !permitted.contains(new SiteId(request.getHome()))) {
                throw Problem.DENIED.with("source " + request.getSource() + " is restricted to " + trust.get()
                        + ", which leaves out " + request.getHome());
            }
            Set<String> named = Set.copyOf(request.getNamesList());
            Source.Contents contents =
                    source.describe(request.getSchema(), name -> named.contains(name) == request.getOnly());
            if (contents.wanted().size() > MOST_TABLES) {
                throw Problem.PAST_LIMIT.with("an import takes at most " + MOST_TABLES + " tables");
            }
            return CompletableFuture.completedFuture(Importable.newBuilder()
                    .addAllTables(contents.wanted().stream()
                            .map(shape -> SchemaCodec.encode(table(request, shape, trust, permitted)))
                            .toList())
                    .addAllLeftOut(contents.leftOut())
                    .build());
        });
    }

    private TableDefinition table(
            ImportRequest request, Source.Shape shape, Optional<TrustClass> trust, Set<SiteId> permitted) {
        List<String> names = List.copyOf(shape.columns().keySet());
        List<ColumnDefinition> columns = shape.columns().entrySet().stream()
                .map(column -> new ColumnDefinition(
                        names.indexOf(column.getKey()) + 1, column.getKey(), column.getValue(), false))
                .toList();
        Foreign origin = new Foreign(
                request.getSource(),
                request.getSchema(),
                shape.original(),
                shape.parameters().stream().map(name -> names.indexOf(name) + 1).toList());
        return new TableDefinition(
                TableId.random(),
                1,
                new QualifiedName("", shape.name()),
                columns,
                List.of(),
                List.of(),
                Placement.at(self).restrictedTo(permitted),
                columns.size() + 1,
                Optional.empty(),
                Optional.of(origin),
                Optional.empty(),
                Access.UNOWNED.trusting(trust));
    }
}
