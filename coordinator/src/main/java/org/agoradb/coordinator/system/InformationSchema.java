package org.agoradb.coordinator.system;

import com.google.common.base.Ascii;
import com.google.common.collect.Streams;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agoradb.catalog.Catalog;
import org.agoradb.core.schema.ColumnDefinition;
import org.agoradb.core.schema.Definitions;
import org.agoradb.core.schema.FunctionDefinition;
import org.agoradb.core.schema.IndexDefinition;
import org.agoradb.core.schema.Relation;
import org.agoradb.core.schema.SystemTable;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.schema.ViewDefinition;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.unparse.Quotation;

/** The standard's tables about tables, and the one about indexes that it lacks. */
public final class InformationSchema {
    private static final String CATALOG = "agora";

    private record Field(Relation relation, int position, ColumnDefinition column) {}

    /** A key or a check. */
    private record Rule(TableDefinition table, String name, String kind, String clause) {}

    private record Part(TableDefinition table, IndexDefinition index, int position) {
        String column() {
            return table.column(index.columns().get(position - 1)).name();
        }
    }

    private final Catalog catalog;
    private final List<SystemTable> system;

    private InformationSchema(Catalog catalog, List<SystemTable> system) {
        this.catalog = catalog;
        this.system = system;
    }

    /** {@code system} are all the system tables, which these will be among. */
    public static List<SystemTable> of(Catalog catalog, List<SystemTable> system) {
        InformationSchema schema = new InformationSchema(catalog, system);
        return List.of(
                schema.schemata(),
                schema.tables(),
                schema.columns(),
                schema.views(),
                schema.tableConstraints(),
                schema.checkConstraints(),
                schema.keyColumnUsage(),
                referentialConstraints(),
                schema.indexes());
    }

    private SystemTable schemata() {
        return new Columns<String>()
                .text("catalog_name", schema -> CATALOG)
                .text("schema_name", schema -> schema)
                .table(SystemSchema.STANDARD, "schemata", this::schemas);
    }

    private SystemTable tables() {
        return named(new Columns<Relation>(), relation -> relation)
                .text("table_type", InformationSchema::kind)
                .text(
                        "is_insertable_into",
                        relation -> yesOrNo(Set.of("BASE TABLE", "STREAM").contains(kind(relation))))
                .table(SystemSchema.STANDARD, "tables", () -> relations().toList());
    }

    private SystemTable columns() {
        Function<Field, SqlType> type = field -> field.column.type();
        return named(new Columns<Field>(), Field::relation)
                .text("column_name", field -> field.column.name())
                .number("ordinal_position", field -> Optional.of(field.position))
                .text(
                        "column_default",
                        field -> field.column
                                .defaultValue()
                                .map(value -> Quotation.of(value, (TableDefinition) field.relation))
                                .orElse(""))
                .text("is_nullable", field -> yesOrNo(!field.column.notNull()))
                .text("data_type", type.andThen(InformationSchema::name))
                .number(
                        "character_maximum_length",
                        type.andThen(
                                text -> Optional.of(text.precision()).filter(length -> text.isText() && length > 0)))
                .number("numeric_precision", type.andThen(InformationSchema::precision))
                .number(
                        "numeric_precision_radix",
                        type.andThen(number ->
                                Optional.of(number.isDecimal() ? 10 : 2).filter(radix -> number.isNumber())))
                .number(
                        "numeric_scale",
                        type.andThen(exact -> Optional.of(exact.scale())
                                .filter(scale -> exact.isExact() && !exact.is(SqlType.Kind.NUMERIC))))
                .number(
                        "datetime_precision",
                        type.andThen(time -> Optional.of(time.precision())
                                .filter(digits -> time.isPointInTime() || time.is(SqlType.Kind.TIME))))
                .text("is_identity", field -> yesOrNo(field.column.identity().isPresent()))
                .text(
                        "identity_generation",
                        field -> field.column
                                .identity()
                                .map(identity -> identity.always() ? "ALWAYS" : "BY DEFAULT")
                                .orElse(""))
                .text(
                        "identity_start",
                        field -> field.column
                                .identity()
                                .map(identity -> "" + identity.start())
                                .orElse(""))
                .text(
                        "identity_increment",
                        field -> field.column
                                .identity()
                                .map(identity -> "" + identity.increment())
                                .orElse(""))
                .text("is_generated", field -> "NEVER")
                .table(
                        SystemSchema.STANDARD,
                        "columns",
                        () -> relations().flatMap(InformationSchema::fields).toList());
    }

    private SystemTable views() {
        return named(new Columns<ViewDefinition>(), view -> view)
                .text("view_definition", view -> Quotation.of(view, definitions()))
                .text("check_option", view -> "NONE")
                .text("is_updatable", view -> "NO")
                .table(
                        SystemSchema.STANDARD,
                        "views",
                        () -> only(ViewDefinition.class).toList());
    }

    private SystemTable tableConstraints() {
        return named(constrained(new Columns<Rule>(), Rule::table, Rule::name), Rule::table)
                .text("constraint_type", Rule::kind)
                .text("is_deferrable", rule -> "NO")
                .text("initially_deferred", rule -> "NO")
                .table(SystemSchema.STANDARD, "table_constraints", () -> rules().toList());
    }

    private SystemTable checkConstraints() {
        return constrained(new Columns<Rule>(), Rule::table, Rule::name)
                .text("check_clause", Rule::clause)
                .table(
                        SystemSchema.STANDARD,
                        "check_constraints",
                        () -> rules().filter(rule -> !rule.clause.isEmpty()).toList());
    }

    private SystemTable keyColumnUsage() {
        return named(constrained(new Columns<Part>(), Part::table, part -> part.index.name()), Part::table)
                .text("column_name", Part::column)
                .number("ordinal_position", part -> Optional.of(part.position))
                .number("position_in_unique_constraint", part -> Optional.empty())
                .table(
                        SystemSchema.STANDARD,
                        "key_column_usage",
                        () -> parts().filter(part -> part.index.isUnique()).toList());
    }

    /** Foreign keys are not kept, but tools join this table. */
    private static SystemTable referentialConstraints() {
        Columns<String> columns = new Columns<>();
        for (String name : List.of(
                "constraint_catalog",
                "constraint_schema",
                "constraint_name",
                "unique_constraint_catalog",
                "unique_constraint_schema",
                "unique_constraint_name",
                "match_option",
                "update_rule",
                "delete_rule")) {
            columns.text(name, row -> row);
        }
        return columns.table(SystemSchema.STANDARD, "referential_constraints", List::of);
    }

    private SystemTable indexes() {
        return new Columns<Part>()
                .text("table_schema", part -> part.table.name().schema())
                .text("table_name", part -> part.table.name().name())
                .text("index_name", part -> part.index.name())
                .text("kind", part -> Ascii.toLowerCase(part.index.kind().name()))
                .number("ordinal_position", part -> Optional.of(part.position))
                .text("column_name", Part::column)
                .table("indexes", () -> parts().toList());
    }

    private static <T> Columns<T> named(Columns<T> columns, Function<T, Relation> relation) {
        return columns.text("table_catalog", row -> CATALOG)
                .text("table_schema", row -> relation.apply(row).name().schema())
                .text("table_name", row -> relation.apply(row).name().name());
    }

    private static <T> Columns<T> constrained(
            Columns<T> columns, Function<T, Relation> relation, Function<T, String> name) {
        return columns.text("constraint_catalog", row -> CATALOG)
                .text("constraint_schema", row -> relation.apply(row).name().schema())
                .text("constraint_name", name);
    }

    private List<String> schemas() {
        catalog.survey();
        return Stream.of(SystemSchema.NAMES, List.of("public"), catalog.schemas())
                .flatMap(List::stream)
                .distinct()
                .sorted()
                .toList();
    }

    private Definitions definitions() {
        return new SystemSchema(
                catalog.definitions(), system, catalog.definitions().rights(), Map.of());
    }

    private Stream<Relation> relations() {
        List<String> schemas = schemas();
        Definitions definitions = definitions();
        return schemas.stream()
                .flatMap(schema -> definitions.relations(schema).stream())
                .filter(relation -> !(relation instanceof FunctionDefinition));
    }

    private <T> Stream<T> only(Class<T> kind) {
        return relations().filter(kind::isInstance).map(kind::cast);
    }

    private Stream<Rule> rules() {
        return only(TableDefinition.class)
                .flatMap(table -> Stream.concat(
                        table.indexes().stream()
                                .filter(IndexDefinition::isUnique)
                                .map(key -> new Rule(
                                        table,
                                        key.name(),
                                        key.kind() == IndexDefinition.Kind.PRIMARY ? "PRIMARY KEY" : "UNIQUE",
                                        "")),
                        table.checks().stream()
                                .map(check -> new Rule(
                                        table, check.name(), "CHECK", Quotation.of(check.condition(), table)))));
    }

    private Stream<Part> parts() {
        return only(TableDefinition.class)
                .flatMap(table -> table.indexes().stream()
                        .flatMap(index -> IntStream.rangeClosed(
                                        1, index.columns().size())
                                .mapToObj(position -> new Part(table, index, position))));
    }

    private static Stream<Field> fields(Relation relation) {
        Stream<ColumnDefinition> columns;
        if (relation instanceof TableDefinition table) {
            columns = table.columns().stream();
        } else if (relation instanceof SystemTable own) {
            columns = Streams.zip(
                    own.columnNames().stream(),
                    own.columnTypes().stream(),
                    (name, type) -> new ColumnDefinition(0, name, type, false));
        } else {
            columns = ((ViewDefinition) relation)
                    .plan().columns().stream()
                            .map(column -> new ColumnDefinition(0, column.name(), column.type(), false));
        }
        List<ColumnDefinition> all = columns.toList();
        return IntStream.range(0, all.size()).mapToObj(index -> new Field(relation, index + 1, all.get(index)));
    }

    private static String kind(Relation relation) {
        if (relation instanceof TableDefinition table) {
            return !table.kind().equals("table")
                    ? Ascii.toUpperCase(table.kind())
                    : table.foreign().isPresent() ? "FOREIGN" : "BASE TABLE";
        }
        return "VIEW";
    }

    private static String name(SqlType type) {
        String name = type.toString().replaceFirst("\\(.*\\)", "");
        return type.is(SqlType.Kind.TIME) || type.is(SqlType.Kind.TIMESTAMP) ? name + " without time zone" : name;
    }

    /** In bits, except for a decimal. */
    private static Optional<Integer> precision(SqlType type) {
        return switch (type.kind()) {
            case SMALLINT, INTEGER, BIGINT -> Optional.of(Byte.SIZE * type.typicalBytes());
            case DECIMAL -> Optional.of(type.precision());
            case REAL -> Optional.of(24);
            case DOUBLE -> Optional.of(53);
            default -> Optional.empty();
        };
    }

    private static String yesOrNo(boolean truth) {
        return truth ? "YES" : "NO";
    }
}
