package org.agoradb.optimizer.define;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.agoradb.core.access.Privilege;
import org.agoradb.core.command.Command;
import org.agoradb.core.command.Definition;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.market.Money;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.schema.ColumnDefinition;
import org.agoradb.core.schema.Copy;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.Placement;
import org.agoradb.core.schema.Streaming;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.schema.ViewDefinition;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.Context;
import org.agoradb.optimizer.bind.Binding;
import org.agoradb.optimizer.bind.Coercion;
import org.agoradb.optimizer.bind.ExpressionBinder;
import org.agoradb.optimizer.bind.QueryBinder;
import org.agoradb.optimizer.bind.Relations;
import org.agoradb.optimizer.bind.Scope;
import org.agoradb.optimizer.plan.EndlessPlan;
import org.agoradb.optimizer.plan.Planner;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.syntax.Ddl;
import org.agoradb.optimizer.syntax.Expr;

/** Makes the commands that create streams and continuous queries, and keeps what those depend on from changing. */
record StreamDefinitions(Context context, Binding binding, Planner planner, DefinitionBinder tables) {
    private static final Duration USUAL_RETENTION = Duration.ofHours(24);

    Command create(Ddl.CreateStream create) {
        Ddl.CreateTable written = create.table();
        TableDefinition table = tables.table(written.name(), written.elements(), written.layout());
        if (!table.indexes().isEmpty()
                || table.columns().stream().anyMatch(column -> column.identity().isPresent())) {
            throw Problem.NOT_SUPPORTED.with("a key or an identity column in a stream");
        }
        ColumnDefinition time = Relations.column(table, create.time());
        if (!time.type().is(SqlType.Kind.TIMESTAMP) && !time.type().is(SqlType.Kind.TIMESTAMPTZ)) {
            throw create.time()
                    .place()
                    .mark(Problem.TYPE_MISMATCH.with("a stream is ordered by a timestamp, and \"" + time.name()
                            + "\" is of type " + time.type()));
        }
        TableEditor editor = new TableEditor(binding, table);
        editor.apply(new Ddl.SetNotNull(create.time(), true));
        SiteId owner = table.placement().fragments().get(0).owner();
        create.standby().map(new Placements(context, binding)::site).ifPresent(standby -> {
            if (standby.equals(owner)) {
                throw Problem.BAD_DEFINITION.with("a stream's standby must be another site than its own");
            }
            editor.place(new Placement(
                    Placement.Scheme.SINGLE,
                    0,
                    List.of(new Fragment(1, null, null, owner, 1, List.of(new Copy(standby, Optional.empty()))))));
        });
        return new Definition.CreateTable(
                editor.table()
                        .with(new Streaming.Events(
                                time.id(),
                                create.slack(),
                                create.timeout(),
                                create.retention().orElse(USUAL_RETENTION))),
                Optional.empty());
    }

    Command create(Ddl.CreateContinuousQuery create) {
        Binding endless = binding.forContinuing();
        Operator rows = new QueryBinder(endless).query(create.target().query(), Scope.root());
        Optional<TableDefinition> fresh = tables.exists(create.target().name())
                ? Optional.empty()
                : Optional.of(newTarget(rows, create.target()));
        TableDefinition target =
                fresh.orElseGet(() -> target(create.target(), rows.columns().size()));
        planner.requireStorable(rows, target);
        Operator fitted = Coercion.conform(
                rows,
                binding.ids(),
                (i, value) -> Coercion.assign(
                        value,
                        target.columns().get(i).name(),
                        target.columns().get(i).type()));

        QualifiedName name = tables.vacant(binding.qualified(create.name()));
        if (name.equals(target.name())) {
            throw Problem.BAD_DEFINITION.with("a continuous query and its table need different names");
        }
        ExpressionBinder constants = new ExpressionBinder(binding, Scope.root());
        Streaming.Standing standing = new Streaming.Standing(
                EndlessPlan.of(fitted, endless),
                Set.copyOf(Lists.join(endless.named(), List.of(target.id()))),
                target.id(),
                new Streaming.Wording(create.text(), binding.schema()),
                new Streaming.Start(create.startingAt().map(constants::startingAt)),
                create.budget().map(written -> budget(constants, written)),
                false);
        TableDefinition books = new TableDefinition(
                        TableId.random(),
                        1,
                        name,
                        Streaming.Standing.BOOKS,
                        List.of(),
                        List.of(),
                        Placement.at(target.placement().fragments().get(0).owner()),
                        Streaming.Standing.BOOKS.size() + 1)
                .with(tables.creator())
                .with(standing);
        return new Command.Stand(new MaterializedViews(binding, planner).restricted(books, rows), fresh);
    }

    /** It goes to a stream's standby, so that results and checkpoints outlive the site that takes the events. */
    private TableDefinition newTarget(Operator rows, Ddl.CreateTableAs create) {
        TableDefinition table = new Regrants(context, binding).inClassOf(rows, tables.tableFor(rows, create));
        return rows.all(Scan.class).stream()
                .map(scan -> binding.definitions().table(scan.table()).orElseThrow())
                .filter(read ->
                        read.events().isPresent() && create.layout().sites().isEmpty())
                .flatMap(stream -> stream.placement().fragments().get(0).copies().stream())
                .findFirst()
                .map(standby -> table.with(Placement.at(standby.site())
                        .restrictedTo(table.placement().permitted())))
                .orElse(table);
    }

    private TableDefinition target(Ddl.CreateTableAs written, int width) {
        TableDefinition table = (TableDefinition) DefinitionBinder.ofKind(binding, written.name(), Ddl.Kind.TABLE);
        table.requireNative("written");
        if (!written.layout().sites().isEmpty()) {
            throw Problem.DUPLICATE_TABLE
                    .with(table.name().name())
                    .hint("AT places a new table. Leave it out to fill this one.");
        } else if (width > table.columns().size()) {
            throw Problem.SYNTAX.with(
                    "the query has more columns than table \"" + table.name().name() + "\"");
        }
        for (ColumnDefinition column : table.columns().subList(0, width)) {
            if (column.identity().filter(ColumnDefinition.Identity::always).isPresent()) {
                throw Problem.GENERATED_ALWAYS
                        .with(column.name())
                        .hint("A query fills its table's first columns, so put this one after them.");
            }
        }
        binding.rights()
                .require(Privilege.INSERT, table, Lists.map(table.columns().subList(0, width), ColumnDefinition::id));
        return table;
    }

    private static Money budget(ExpressionBinder constants, Expr written) {
        if (constants.in("BUDGET").constant(written, "BUDGET", SqlType.decimal(18, 6)) instanceof BigDecimal credits
                && credits.signum() >= 0) {
            return Money.ofCredits(credits);
        }
        throw written.place().mark(Problem.BAD_ARGUMENT.with("a budget must be 0 or more"));
    }

    /** A stream's events and a query's books keep their shape, so either can only be renamed, or the query paused. */
    static TableDefinition altered(Binding binding, TableDefinition table, List<Ddl.Alteration> alterations) {
        TableEditor editor = new TableEditor(binding, table);
        if (alterations.get(0) instanceof Ddl.Pause pause) {
            return editor.table().with(table.standing().orElseThrow().paused(pause.paused()));
        }
        alterations.forEach(editor::apply);
        return editor.table();
    }

    /** A continuous query keeps its plan and its text, so what they name must stay as it is. */
    static void requireUnused(Binding binding, TableId id, String what) {
        for (ViewDefinition dependent : binding.definitions().dependents(id)) {
            Optional<TableDefinition> table = binding.definitions().table(dependent.id());
            if (table.flatMap(TableDefinition::standing).isPresent()) {
                throw Problem.USED_CONTINUOUSLY
                        .with(what, dependent.name())
                        .hint("Drop that first, and create it again afterwards with STARTING AT.");
            } else if (table.isEmpty()) {
                requireUnused(binding, dependent.id(), what);
            }
        }
    }
}
