package org.agoradb.coordinator.system;

import static java.util.Comparator.comparing;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.Definitions;
import org.agoradb.core.schema.Relation;
import org.agoradb.core.schema.SystemTable;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.schema.ViewDefinition;
import org.agoradb.core.type.Micros;
import org.agoradb.core.type.SqlType;
import org.agoradb.transactions.Oversight;
import org.agoradb.yellowpages.Advertisement;
import org.agoradb.yellowpages.YellowPages;
import org.jspecify.annotations.Nullable;

/** The catalog's definitions with schema {@code agora} laid over them. */
public final class SystemSchema implements Definitions {
    private static final String NAME = "agora";

    private final Definitions catalog;
    private final YellowPages yellowPages;
    private final Oversight oversight;

    public SystemSchema(Definitions catalog, YellowPages yellowPages, Oversight oversight) {
        this.oversight = oversight;
        this.catalog = catalog;
        this.yellowPages = yellowPages;
    }

    @Override
    public boolean hasSchema(String schema) {
        return schema.equals(NAME) || catalog.hasSchema(schema);
    }

    @Override
    public Optional<Relation> relation(QualifiedName name) {
        return name.schema().equals(NAME)
                ? relations(NAME).stream()
                        .filter(table -> table.name().equals(name))
                        .findFirst()
                : catalog.relation(name);
    }

    @Override
    public List<Relation> relations(String schema) {
        return schema.equals(NAME) ? List.of(sites(), fragments(), transactions()) : catalog.relations(schema);
    }

    @Override
    public Optional<TableDefinition> table(TableId id) {
        return catalog.table(id);
    }

    @Override
    public List<ViewDefinition> dependents(TableId id) {
        return catalog.dependents(id);
    }

    private SystemTable sites() {
        return new SystemTable(
                new QualifiedName(NAME, "sites"),
                List.of("site", "address", "state", "load"),
                List.of(SqlType.TEXT, SqlType.TEXT, SqlType.TEXT, SqlType.DOUBLE),
                () -> yellowPages.directory().members().stream()
                        .map(member ->
                                row(member.site().name(), member.address(), member.up() ? "up" : "down", member.load()))
                        .toList());
    }

    /** An owner is never behind, so it is fresh as of now. */
    private SystemTable fragments() {
        return new SystemTable(
                new QualifiedName(NAME, "fragments"),
                List.of(
                        "table_schema",
                        "table_name",
                        "fragment_id",
                        "site",
                        "role",
                        "row_count",
                        "bytes",
                        "fresh_as_of"),
                List.of(
                        SqlType.TEXT,
                        SqlType.TEXT,
                        SqlType.INTEGER,
                        SqlType.TEXT,
                        SqlType.TEXT,
                        SqlType.BIGINT,
                        SqlType.BIGINT,
                        SqlType.TIMESTAMPTZ),
                () -> {
                    Instant now = Instant.now().truncatedTo(ChronoUnit.MICROS);
                    return yellowPages.browse().stream()
                            .sorted(comparing(
                                            (Advertisement held) -> held.table().toString())
                                    .thenComparing(Advertisement::fragment))
                            .map(held -> row(
                                    held.table().schema(),
                                    held.table().name(),
                                    (long) held.fragment(),
                                    held.site().name(),
                                    "owner",
                                    held.rows(),
                                    held.bytes(),
                                    now))
                            .toList();
                });
    }

    private SystemTable transactions() {
        return new SystemTable(
                new QualifiedName(NAME, "transactions"),
                List.of("transaction", "home", "site", "state", "prepared_at"),
                List.of(SqlType.TEXT, SqlType.TEXT, SqlType.TEXT, SqlType.TEXT, SqlType.TIMESTAMPTZ),
                () -> oversight.list().stream()
                        .map(part -> row(
                                part.transaction().toString(),
                                part.transaction().home().name(),
                                part.site().name(),
                                part.preparedAt().isPresent() ? "prepared" : "open",
                                part.preparedAt()
                                        .map(at -> Micros.toInstant(at.micros()))
                                        .orElse(null)))
                        .toList());
    }

    private static List<@Nullable Object> row(@Nullable Object... values) {
        return Arrays.asList(values);
    }
}
