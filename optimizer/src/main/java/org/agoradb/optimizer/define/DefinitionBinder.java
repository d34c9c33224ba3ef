package org.agoradb.optimizer.define;

import com.google.common.base.Ascii;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.agoradb.core.access.Access;
import org.agoradb.core.command.Change;
import org.agoradb.core.command.Command;
import org.agoradb.core.command.Definition;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.TableId;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.schema.FunctionDefinition;
import org.agoradb.core.schema.IndexDefinition;
import org.agoradb.core.schema.Materialization;
import org.agoradb.core.schema.Placement;
import org.agoradb.core.schema.Relation;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.schema.ViewDefinition;
import org.agoradb.core.time.Timestamp;
import org.agoradb.optimizer.Context;
import org.agoradb.optimizer.bind.Binding;
import org.agoradb.optimizer.bind.QueryBinder;
import org.agoradb.optimizer.bind.Relations;
import org.agoradb.optimizer.bind.Scope;
import org.agoradb.optimizer.change.ChangeBinder;
import org.agoradb.optimizer.plan.Planner;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.syntax.Ddl;
import org.agoradb.optimizer.syntax.Expr;

/** Makes the command for one definition. */
public final class DefinitionBinder {
    static final Set<String> SYSTEM_SCHEMAS = Set.of("agora", "information_schema");

    private static final Command NOTHING = new Command.Nothing();

    private final Context context;
    private final Binding binding;
    private final Planner planner;

    public DefinitionBinder(Context context, Binding binding, Planner planner) {
        this.context = context;
        this.binding = binding;
        this.planner = planner;
    }

    private record Indexed(TableDefinition table, IndexDefinition index) {}

    public Command bind(Ddl ddl) {
        if (ddl instanceof Ddl.CreateSchema create) {
            return createSchema(create);
        } else if (ddl instanceof Ddl.MoveSchema move) {
            return new Definition.MoveSchema(movable(move.name()), new Placements(context, binding).site(move.to()));
        } else if (ddl instanceof Ddl.TakeSchema take) {
            return new Definition.TakeSchema(movable(take.name()));
        } else if (ddl instanceof Ddl.CreateTable create) {
            return create.ifNotExists() && exists(create.name())
                    ? NOTHING
                    : new Definition.CreateTable(
                            table(create.name(), create.elements(), create.layout()), Optional.empty());
        } else if (ddl instanceof Ddl.CreateTableAs create) {
            return create.ifNotExists() && exists(create.name()) ? NOTHING : createTableAs(create);
        } else if (ddl instanceof Ddl.CreateMaterializedView create) {
            return create.table().ifNotExists() && exists(create.table().name())
                    ? NOTHING
                    : createMaterializedView(create);
        } else if (ddl instanceof Ddl.CreateStream create) {
            return create.table().ifNotExists() && exists(create.table().name())
                    ? NOTHING
                    : new StreamDefinitions(context, binding, planner, this).create(create);
        } else if (ddl instanceof Ddl.CreateContinuousQuery create) {
            return create.ifNotExists() && exists(create.name())
                    ? NOTHING
                    : new StreamDefinitions(context, binding, planner, this).create(create);
        } else if (ddl instanceof Ddl.Refresh refresh) {
            return new MaterializedViews(binding, planner)
                    .refresh((TableDefinition) ofKind(binding, refresh.view(), Ddl.Kind.MATERIALIZED_VIEW));
        } else if (ddl instanceof Ddl.CreateView create) {
            return createView(create);
        } else if (ddl instanceof Ddl.CreateFunction create) {
            return new FunctionDefinitions(context, binding).create(create, this::vacant);
        } else if (ddl instanceof Ddl.AboutFunctions about) {
            new FunctionDefinitions(context, binding).checkSignatures(about);
            return bind(about.statement());
        } else if (ddl instanceof Ddl.CreateIndex create) {
            TableDefinition table = binding.table(create.table());
            boolean exists = create.index()
                    .name()
                    .flatMap(name -> index(new QualifiedName(table.name().schema(), name)))
                    .isPresent();
            return create.ifNotExists() && exists ? NOTHING : altered(table, editor -> editor.apply(create.index()));
        } else if (ddl instanceof Ddl.Alter alter) {
            return alter(alter);
        } else if (ddl instanceof Ddl.Reshape reshape) {
            return reshape.ifExists() && !exists(reshape.table())
                    ? NOTHING
                    : new Placements(context, binding).reshape(reshape, binding.table(reshape.table()));
        } else if (ddl instanceof Ddl.Import statement) {
            if (SYSTEM_SCHEMAS.contains(statement.into())) {
                throw Problem.NOT_SUPPORTED.with("creating anything in the schema " + statement.into());
            }
            return new Command.Import(
                    statement.site().map(new Placements(context, binding)::site).orElse(context.home()),
                    statement.source(),
                    statement.schema(),
                    statement.choice(),
                    statement.into());
        } else if (ddl instanceof Ddl.Regrant regrant) {
            return new Regrants(context, binding).of(regrant);
        } else if (ddl instanceof Ddl.Drop drop) {
            return drop.kind() == Ddl.Kind.INDEX ? dropIndex(drop) : new Drops(binding, drop).command();
        }
        Map<TableId, Change> deletions = new LinkedHashMap<>();
        ((Ddl.Truncate) ddl)
                .tables()
                .forEach(name ->
                        deletions.put(binding.table(name).id(), ChangeBinder.deleteAll(binding, planner, name)));
        return new Definition.Truncate(List.copyOf(deletions.values()));
    }

    static Relation ofKind(Binding binding, Expr.Name name, Ddl.Kind kind) {
        Relation relation = binding.relation(name);
        String wanted = Ascii.toLowerCase(kind.name()).replace('_', ' ');
        boolean fits = relation instanceof TableDefinition table
                ? table.kind().equals(wanted)
                : (kind == Ddl.Kind.VIEW && relation instanceof ViewDefinition)
                        || (kind == Ddl.Kind.FUNCTION && relation instanceof FunctionDefinition);
        if (!fits) {
            throw name.place()
                    .mark(Problem.WRONG_OBJECT_TYPE
                            .with(name, "a " + wanted)
                            .hint(
                                    relation instanceof TableDefinition table
                                                    && table.streaming().isPresent()
                                            ? "It is a " + table.kind() + "."
                                            : ""));
        }
        return relation;
    }

    boolean exists(Expr.Name name) {
        return binding.definitions().relation(binding.qualified(name)).isPresent();
    }

    QualifiedName vacant(QualifiedName name) {
        if (SYSTEM_SCHEMAS.contains(name.schema())) {
            throw Problem.NOT_SUPPORTED.with("creating anything in the schema " + name.schema());
        } else if (!binding.definitions().hasSchema(name.schema())) {
            throw Problem.NO_SUCH_SCHEMA.with(name.schema());
        } else if (binding.definitions().relation(name).isPresent()) {
            throw Problem.DUPLICATE_TABLE.with(name.name());
        }
        return name;
    }

    private Command createSchema(Ddl.CreateSchema create) {
        if (!binding.definitions().hasSchema(create.name()) && !SYSTEM_SCHEMAS.contains(create.name())) {
            return new Definition.CreateSchema(create.name());
        } else if (create.ifNotExists()) {
            return NOTHING;
        }
        throw Problem.DUPLICATE_SCHEMA.with(create.name());
    }

    /** Columns come first, since the placement and any constraint may name any of them. */
    TableDefinition table(Expr.Name name, List<Ddl.Element> elements, Ddl.Layout layout) {
        TableEditor editor = new TableEditor(
                binding,
                new TableDefinition(
                                TableId.random(),
                                0,
                                vacant(binding.qualified(name)),
                                List.of(),
                                List.of(),
                                List.of(),
                                Placement.at(context.home()),
                                1)
                        .with(creator()));
        elements.stream().filter(Ddl.Field.class::isInstance).forEach(editor::apply);
        if (editor.table().columns().isEmpty()) {
            throw Problem.BAD_DEFINITION.with("a table needs at least one column");
        }
        editor.place(new Placements(context, binding).of(layout, editor.table()));
        elements.stream().filter(element -> !(element instanceof Ddl.Field)).forEach(editor::apply);
        return editor.table();
    }

    Access creator() {
        return Access.UNOWNED.ownedBy(binding.rights().user());
    }

    private static Operator rows(Ddl.CreateTableAs create, Binding binding) {
        QueryBinder queries = new QueryBinder(binding);
        return queries.renamed(create.name().last(), queries.query(create.query(), Scope.root()), create.columns());
    }

    TableDefinition tableFor(Operator rows, Ddl.CreateTableAs create) {
        List<Ddl.Element> fields = Lists.map(
                rows.columns(),
                column -> new Ddl.Field(
                        new Expr.Name(List.of(column.name()), create.name().place()),
                        false,
                        column.type(),
                        false,
                        Optional.empty(),
                        Optional.empty()));
        return table(create.name(), fields, create.layout());
    }

    private Command createMaterializedView(Ddl.CreateMaterializedView create) {
        Binding stored = binding.forStoring();
        Operator rows = rows(create.table(), stored);
        return new MaterializedViews(binding, planner)
                .create(
                        tableFor(rows, create.table()),
                        new Materialization(
                                Planner.stored(rows), Set.copyOf(stored.named()), create.refresh(), Timestamp.ORIGIN));
    }

    private Command createTableAs(Ddl.CreateTableAs create) {
        Operator rows = rows(create, binding);
        TableDefinition bare = tableFor(rows, create);
        TableDefinition table = create.withData() ? new Regrants(context, binding).inClassOf(rows, bare) : bare;
        return new Definition.CreateTable(
                table,
                create.withData()
                        ? Optional.of(new Change(table, false, true, planner.source(rows, table), List.of()))
                        : Optional.empty());
    }

    private Command createView(Ddl.CreateView create) {
        Optional<ViewDefinition> before = create.orReplace() && exists(create.name())
                ? Optional.of((ViewDefinition) ofKind(binding, create.name(), Ddl.Kind.VIEW))
                : Optional.empty();
        QualifiedName name = before.map(ViewDefinition::name).orElseGet(() -> vacant(binding.qualified(create.name())));
        Binding stored = binding.forStoring();
        QueryBinder queries = new QueryBinder(stored);
        Operator plan = queries.renamed(name.name(), queries.query(create.query(), Scope.root()), create.columns());
        Set<String> names = new HashSet<>();
        plan.columns().stream()
                .filter(column -> !names.add(column.name()))
                .findFirst()
                .ifPresent(column -> {
                    throw Problem.DUPLICATE_COLUMN.with(column.name());
                });
        before.ifPresent(old -> checkReplaces(old, plan.columns(), stored.named()));
        TableId id = before.map(ViewDefinition::id).orElseGet(TableId::random);
        return new Definition.PutView(
                before,
                new ViewDefinition(
                        id,
                        before.map(ViewDefinition::version).orElse(0L) + 1,
                        name,
                        Planner.stored(plan),
                        Set.copyOf(stored.named()),
                        before.map(ViewDefinition::access).orElseGet(this::creator)));
    }

    private void checkReplaces(ViewDefinition old, List<Column> columns, Set<TableId> dependencies) {
        Function<Column, String> shape = column -> column.name() + " " + column.type();
        if (Collections.indexOfSubList(
                        Lists.map(columns, shape), Lists.map(old.plan().columns(), shape))
                != 0) {
            throw Problem.BAD_DEFINITION.with(
                    "a view's replacement must keep its columns' names and types, and may only add to them");
        }
        Set<TableId> readers = new HashSet<>();
        for (Deque<TableId> open = new ArrayDeque<>(List.of(old.id())); !open.isEmpty(); ) {
            TableId id = open.pop();
            if (readers.add(id)) {
                binding.definitions().dependents(id).forEach(view -> open.add(view.id()));
            }
        }
        readers.stream()
                .flatMap(id -> binding.definitions().table(id).stream())
                .findFirst()
                .ifPresent(materialized -> {
                    throw Problem.DEPENDENT_OBJECTS
                            .with("the query of view " + old.name(), materialized.kind() + " " + materialized.name())
                            .hint("Drop that first, and create it again afterwards.");
                });
        if (!Collections.disjoint(readers, dependencies)) {
            throw Problem.BAD_RECURSION.with("view \"" + old.name().name() + "\" would read itself");
        }
    }

    private Command alter(Ddl.Alter alter) {
        Optional<String> newName =
                alter.alterations().get(0) instanceof Ddl.Rename rename ? Optional.of(rename.to()) : Optional.empty();
        if (alter.kind() == Ddl.Kind.INDEX) {
            return index(alter.name(), alter.ifExists())
                    .map(found ->
                            altered(found.table, editor -> editor.renameIndex(found.index, newName.orElseThrow())))
                    .orElse(NOTHING);
        } else if (alter.ifExists() && !exists(alter.name())) {
            return NOTHING;
        }
        Ddl.Alteration first = alter.alterations().get(0);
        if (first instanceof Ddl.Transfer transfer) {
            return new Regrants(context, binding).transfer(binding.relation(alter.name()), transfer.owner());
        }
        Relation relation = ofKind(binding, alter.name(), alter.kind());
        if (first instanceof Ddl.Restrict restrict) {
            return new Regrants(context, binding).restrict((TableDefinition) relation, restrict.sites());
        } else if (first instanceof Ddl.Entrust entrust) {
            return new Regrants(context, binding).entrust((TableDefinition) relation, entrust.trustClass());
        }
        Optional<QualifiedName> renamed =
                newName.map(name -> vacant(new QualifiedName(relation.name().schema(), name)));
        if (alter.alterations().stream()
                .anyMatch(each -> each instanceof Ddl.Rename
                        || each instanceof Ddl.RenameColumn
                        || each instanceof Ddl.DropColumn)) {
            StreamDefinitions.requireUnused(
                    binding, Relations.id(relation), "the name or the columns of " + relation.name());
        }
        if (relation instanceof TableDefinition table && table.streaming().isPresent()) {
            return new Definition.AlterTable(
                    table, StreamDefinitions.altered(binding, table, alter.alterations()), Map.of(), Optional.empty());
        }
        return relation instanceof ViewDefinition view
                ? new Definition.PutView(
                        Optional.of(view),
                        new ViewDefinition(
                                view.id(),
                                view.version() + 1,
                                renamed.orElseThrow(),
                                view.plan(),
                                view.dependencies(),
                                view.access()))
                : altered(
                        (TableDefinition) relation,
                        editor -> alter.alterations().forEach(editor::apply));
    }

    private Command altered(TableDefinition table, Consumer<TableEditor> edits) {
        table.requireNative("altered");
        TableEditor editor = new TableEditor(binding, table);
        edits.accept(editor);
        return new Alterations(binding, planner).of(table, editor.table());
    }

    private Command dropIndex(Ddl.Drop drop) {
        List<Indexed> found = drop.names().stream()
                .flatMap(name -> index(name, drop.ifExists()).stream())
                .distinct()
                .toList();
        if (found.stream().map(Indexed::table).distinct().count() > 1) {
            throw Problem.NOT_SUPPORTED.with("dropping the indexes of several tables at once");
        } else if (found.stream().anyMatch(indexed -> indexed.index.kind() == IndexDefinition.Kind.PRIMARY)) {
            throw Problem.DEPENDENT_OBJECTS
                    .with("the index", "the primary key")
                    .hint("Use ALTER TABLE ... DROP CONSTRAINT.");
        }
        return found.isEmpty()
                ? NOTHING
                : altered(
                        found.get(0).table,
                        editor -> found.forEach(
                                indexed -> editor.apply(new Ddl.DropConstraint(indexed.index.name(), false))));
    }

    private Optional<Indexed> index(Expr.Name name, boolean optional) {
        Optional<Indexed> found = index(binding.qualified(name));
        if (found.isEmpty() && !optional) {
            throw name.place().mark(Problem.NO_SUCH_OBJECT.with("index", name));
        }
        return found;
    }

    private Optional<Indexed> index(QualifiedName name) {
        return binding.definitions().indexed(name).stream()
                .flatMap(table -> table.indexes().stream().map(index -> new Indexed(table, index)))
                .filter(indexed -> indexed.index.name().equals(name.name()))
                .findFirst();
    }

    private static String movable(String schema) {
        if (SYSTEM_SCHEMAS.contains(schema)) {
            throw Problem.NOT_SUPPORTED.with("moving the schema " + schema);
        }
        return schema;
    }
}
