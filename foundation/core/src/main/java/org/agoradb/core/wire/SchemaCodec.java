package org.agoradb.core.wire;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.agoradb.core.access.Access;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.schema.CheckDefinition;
import org.agoradb.core.schema.ColumnDefinition;
import org.agoradb.core.schema.Copy;
import org.agoradb.core.schema.Foreign;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.FragmentStatistics;
import org.agoradb.core.schema.FragmentStatistics.ColumnStatistics;
import org.agoradb.core.schema.FunctionDefinition;
import org.agoradb.core.schema.IndexDefinition;
import org.agoradb.core.schema.Materialization;
import org.agoradb.core.schema.Placement;
import org.agoradb.core.schema.Relation;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.schema.ViewDefinition;
import org.agoradb.core.search.Language;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.type.PartitionHash;
import org.agoradb.proto.Plan;
import org.agoradb.proto.RelationSpec;
import org.agoradb.proto.StatisticsSpec;
import org.agoradb.proto.TableSpec;
import org.agoradb.proto.ViewSpec;

/** Definitions and statistics, on the wire and on disk. */
public final class SchemaCodec {
    private SchemaCodec() {}

    /** Any but a system table. */
    public static RelationSpec encode(Relation relation) {
        RelationSpec.Builder spec = RelationSpec.newBuilder()
                .setSchema(relation.name().schema())
                .setName(relation.name().name());
        if (!relation.access().equals(Access.UNOWNED)) {
            spec.setAccess(AccessCodec.encode(relation.access()));
        }
        if (relation instanceof TableDefinition table) {
            return spec.setId(table.id().toString())
                    .setVersion(table.version())
                    .setTable(table(table))
                    .build();
        } else if (relation instanceof FunctionDefinition function) {
            return spec.setId(function.routine().id().toString())
                    .setVersion(function.version())
                    .setFunction(RoutineCodec.encode(function.routine()))
                    .build();
        }
        ViewDefinition view = (ViewDefinition) relation;
        return spec.setId(view.id().toString())
                .setVersion(view.version())
                .setView(query(view.plan(), view.dependencies()))
                .build();
    }

    public static Relation decode(RelationSpec spec) {
        TableId id = TableId.parse(spec.getId());
        QualifiedName name = new QualifiedName(spec.getSchema(), spec.getName());
        if (spec.hasFunction()) {
            return new FunctionDefinition(
                    spec.getVersion(), RoutineCodec.decode(spec.getFunction()), AccessCodec.decode(spec.getAccess()));
        } else if (spec.hasView()) {
            return new ViewDefinition(
                    id,
                    spec.getVersion(),
                    name,
                    PlanDecoder.decode(spec.getView().getPlan(), Operator.class),
                    dependencies(spec.getView()),
                    AccessCodec.decode(spec.getAccess()));
        }
        TableSpec table = spec.getTable();
        return new TableDefinition(
                id,
                spec.getVersion(),
                name,
                table.getColumnsList().stream().map(SchemaCodec::column).toList(),
                Stream.concat(
                                table.getIndexesList().stream()
                                        .map(index -> new IndexDefinition(
                                                index.getId(),
                                                index.getName(),
                                                IndexDefinition.Kind.valueOf(index.getKind()),
                                                index.getColumnsList())),
                                table.getTextIndexesList().stream()
                                        .map(index -> new IndexDefinition(
                                                index.getId(),
                                                index.getName(),
                                                IndexDefinition.Kind.PLAIN,
                                                index.getColumnsList(),
                                                Optional.of(Language.named(index.getKind())))))
                        .toList(),
                table.getChecksList().stream()
                        .map(check -> new CheckDefinition(
                                check.getName(), PlanDecoder.decode(check.getCondition(), Expression.class)))
                        .toList(),
                placement(table),
                table.getNextId(),
                table.hasMaterialization()
                        ? Optional.of(materialization(table.getMaterialization()))
                        : Optional.empty(),
                Optional.of(table.getForeign())
                        .filter(present -> table.hasForeign())
                        .map(origin -> new Foreign(
                                origin.getSource(), origin.getSchema(), origin.getTable(), origin.getParametersList())),
                StreamingCodec.decode(table),
                AccessCodec.decode(spec.getAccess()));
    }

    public static Operator decode(Plan plan) {
        return PlanDecoder.decode(plan, Operator.class);
    }

    public static Plan encode(Operator plan) {
        return PlanEncoder.encode(plan);
    }

    static ViewSpec.Builder query(Operator plan, Set<TableId> dependencies) {
        return ViewSpec.newBuilder()
                .setPlan(PlanEncoder.encode(plan))
                .addAllDependencies(
                        dependencies.stream().map(TableId::toString).sorted().toList());
    }

    static Set<TableId> dependencies(ViewSpec query) {
        return query.getDependenciesList().stream().map(TableId::parse).collect(Collectors.toSet());
    }

    private static Materialization materialization(TableSpec.Materialization spec) {
        return new Materialization(
                PlanDecoder.decode(spec.getQuery().getPlan(), Operator.class),
                dependencies(spec.getQuery()),
                Optional.of(Duration.ofNanos(spec.getRefreshNanos())).filter(period -> !period.isZero()),
                new Timestamp(spec.getAsOf()));
    }

    public static StatisticsSpec encode(FragmentStatistics statistics) {
        StatisticsSpec.Builder spec =
                StatisticsSpec.newBuilder().setRows(statistics.rows()).setBytes(statistics.bytes());
        statistics
                .columns()
                .forEach((id, column) -> spec.putColumns(
                        id,
                        StatisticsSpec.Column.newBuilder()
                                .setDistinct(column.distinct())
                                .setNulls(column.nulls())
                                .setCommonest(column.commonest())
                                .setMin(ValueCodec.encode(column.min()))
                                .setMax(ValueCodec.encode(column.max()))
                                .build()));
        return spec.build();
    }

    public static FragmentStatistics decode(StatisticsSpec spec) {
        Map<Integer, ColumnStatistics> columns = new HashMap<>();
        spec.getColumnsMap()
                .forEach((id, column) -> columns.put(
                        id,
                        new ColumnStatistics(
                                column.getDistinct(),
                                column.getNulls(),
                                column.getCommonest(),
                                ValueCodec.decode(column.getMin()),
                                ValueCodec.decode(column.getMax()))));
        return new FragmentStatistics(spec.getRows(), spec.getBytes(), columns);
    }

    private static TableSpec.Builder table(TableDefinition table) {
        TableSpec.Builder spec = TableSpec.newBuilder()
                .setScheme(table.placement().scheme().name())
                .setKeyColumn(table.placement().keyColumn())
                .setHashVersion(PartitionHash.VERSION)
                .setNextId(table.nextId());
        table.columns().forEach(column -> spec.addColumns(column(column)));
        for (IndexDefinition index : table.indexes()) {
            (index.language().isPresent() ? spec.addTextIndexesBuilder() : spec.addIndexesBuilder())
                    .setId(index.id())
                    .setName(index.name())
                    .setKind(index.language()
                            .map(Language::name)
                            .orElse(index.kind().name()))
                    .addAllColumns(index.columns());
        }
        for (CheckDefinition check : table.checks()) {
            spec.addChecksBuilder().setName(check.name()).setCondition(PlanEncoder.encode(check.condition()));
        }
        table.placement().fragments().forEach(fragment -> spec.addFragments(encode(fragment)));
        table.placement().permitted().stream().map(SiteId::name).sorted().forEach(spec::addPermittedSites);
        table.materialization()
                .ifPresent(view -> spec.getMaterializationBuilder()
                        .setQuery(query(view.plan(), view.dependencies()))
                        .setRefreshNanos(view.refresh().orElse(Duration.ZERO).toNanos())
                        .setAsOf(view.asOf().micros()));
        table.foreign()
                .ifPresent(origin -> spec.getForeignBuilder()
                        .setSource(origin.source())
                        .setSchema(origin.schema())
                        .setTable(origin.table())
                        .addAllParameters(origin.parameters()));
        table.streaming().ifPresent(streaming -> StreamingCodec.encode(streaming, spec));
        return spec;
    }

    public static TableSpec.Fragment encode(Fragment fragment) {
        TableSpec.Fragment.Builder spec = TableSpec.Fragment.newBuilder()
                .setNumber(fragment.number())
                .setLower(ValueCodec.encode(fragment.lower()))
                .setUpper(ValueCodec.encode(fragment.upper()))
                .setOwner(fragment.owner().name())
                .setEpoch(fragment.epoch());
        fragment.copies()
                .forEach(copy -> spec.addCopiesBuilder()
                        .setSite(copy.site().name())
                        .setRefreshNanos(copy.refresh().orElse(Duration.ZERO).toNanos()));
        return spec.build();
    }

    public static Fragment decode(TableSpec.Fragment spec) {
        return new Fragment(
                spec.getNumber(),
                ValueCodec.decode(spec.getLower()),
                ValueCodec.decode(spec.getUpper()),
                new SiteId(spec.getOwner()),
                spec.getEpoch(),
                spec.getCopiesList().stream()
                        .map(copy -> new Copy(
                                new SiteId(copy.getSite()),
                                Optional.of(Duration.ofNanos(copy.getRefreshNanos()))
                                        .filter(period -> !period.isZero())))
                        .toList());
    }

    private static TableSpec.Column.Builder column(ColumnDefinition column) {
        TableSpec.Column.Builder spec = TableSpec.Column.newBuilder()
                .setId(column.id())
                .setName(column.name())
                .setType(ValueCodec.encodeType(column.type()))
                .setNotNull(column.notNull());
        column.defaultValue().ifPresent(value -> spec.setDefaultValue(PlanEncoder.encode(value)));
        column.identity()
                .ifPresent(identity -> spec.getIdentityBuilder()
                        .setAlways(identity.always())
                        .setStart(identity.start())
                        .setIncrement(identity.increment()));
        return spec;
    }

    private static ColumnDefinition column(TableSpec.Column spec) {
        TableSpec.Identity identity = spec.getIdentity();
        return new ColumnDefinition(
                spec.getId(),
                spec.getName(),
                ValueCodec.decodeType(spec.getType()),
                spec.getNotNull(),
                spec.hasDefaultValue()
                        ? Optional.of(PlanDecoder.decode(spec.getDefaultValue(), Expression.class))
                        : Optional.empty(),
                spec.hasIdentity()
                        ? Optional.of(new ColumnDefinition.Identity(
                                identity.getAlways(), identity.getStart(), identity.getIncrement()))
                        : Optional.empty());
    }

    private static Placement placement(TableSpec table) {
        if (table.getHashVersion() != PartitionHash.VERSION) {
            throw Problem.NOT_SUPPORTED.with("a table placed by hash version " + table.getHashVersion());
        }
        return new Placement(
                Placement.Scheme.valueOf(table.getScheme()),
                table.getKeyColumn(),
                table.getFragmentsList().stream().map(SchemaCodec::decode).toList(),
                table.getPermittedSitesList().stream().map(SiteId::new).collect(Collectors.toSet()));
    }
}
