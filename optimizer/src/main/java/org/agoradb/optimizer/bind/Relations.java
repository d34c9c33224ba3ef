package org.agoradb.optimizer.bind;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.agoradb.core.access.Privilege;
import org.agoradb.core.error.Problem;
import org.agoradb.core.error.Spelling;
import org.agoradb.core.id.TableId;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Constants;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Operator.Segmentation;
import org.agoradb.core.plan.RoutineUse;
import org.agoradb.core.schema.ColumnDefinition;
import org.agoradb.core.schema.Definitions;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.FunctionDefinition;
import org.agoradb.core.schema.Relation;
import org.agoradb.core.schema.SystemTable;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.schema.ViewDefinition;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.rewrite.Copier;
import org.agoradb.optimizer.rewrite.Rewriting;
import org.agoradb.optimizer.syntax.Expr;

/** Plans that read tables, views and system tables, and copies of what the catalog keeps. */
public final class Relations {
    /** Stands for every system table in a stored view. */
    private static final TableId SYSTEM = new TableId(new UUID(0, 0));

    private final Binding binding;

    public Relations(Binding binding) {
        this.binding = binding;
    }

    public static TableId id(Relation relation) {
        if (relation instanceof TableDefinition table) {
            return table.id();
        } else if (relation instanceof FunctionDefinition function) {
            return function.routine().id();
        }
        return relation instanceof ViewDefinition view ? view.id() : SYSTEM;
    }

    /** What a scan of a stored plan reads. */
    public static Relation read(Scan scan, Definitions definitions) {
        return definitions
                .table(scan.table())
                .<Relation>map(table -> table)
                .or(() -> definitions.relations(scan.name().schema()).stream()
                        .filter(other ->
                                !scan.table().equals(SYSTEM) && id(other).equals(scan.table()))
                        .findFirst())
                .or(() -> definitions.relation(scan.name()).filter(SystemTable.class::isInstance))
                .orElseThrow(() -> Problem.NO_SUCH_TABLE.with(scan.name()));
    }

    public static ColumnDefinition column(TableDefinition table, Expr.Name name) {
        return table.column(name.last())
                .orElseThrow(() -> name.place()
                        .mark(Problem.NO_SUCH_COLUMN
                                .with(name)
                                .hint(Spelling.suggestion(
                                        name.last(),
                                        table.columns().stream()
                                                .map(ColumnDefinition::name)
                                                .toList()))));
    }

    /** Every column of a table, then its rows' fragment and id if {@code addressed}. */
    public Scan scan(TableDefinition table, boolean addressed) {
        List<Column> columns = new ArrayList<>();
        List<Integer> ids = new ArrayList<>();
        for (ColumnDefinition column : table.columns()) {
            columns.add(binding.ids().column(column.name(), column.type()));
            ids.add(column.id());
        }
        if (addressed) {
            columns.addAll(List.of(
                    binding.ids().column("fragment", SqlType.INTEGER),
                    binding.ids().column("row_id", SqlType.BIGINT)));
            ids.addAll(List.of(Scan.FRAGMENT, Scan.ROW_ID));
        }
        binding.count(columns.size());
        return new Scan(
                table.id(),
                table.version(),
                table.name(),
                fragments(table),
                columns,
                ids,
                Optional.empty(),
                Optional.empty());
    }

    /** A materialized view's query, over today's definitions. */
    public Operator query(TableDefinition view) {
        return current(new Copier(binding.ids())
                .input(view.materialization().orElseThrow().plan()));
    }

    Operator read(Relation relation) {
        if (relation instanceof TableDefinition table) {
            return scan(table, false);
        } else if (relation instanceof FunctionDefinition) {
            throw Problem.WRONG_OBJECT_TYPE.with(relation.name(), "a table or a view");
        }
        List<Column> columns = relation instanceof SystemTable system
                ? Streams.zip(system.columnNames().stream(), system.columnTypes().stream(), binding.ids()::column)
                        .toList()
                : ((ViewDefinition) relation)
                        .plan().columns().stream().map(binding.ids()::like).toList();
        // A stored view names the views that it reads as if they were tables, so that replacing one changes it too.
        Scan mention = new Scan(
                id(relation),
                0,
                relation.name(),
                List.of(),
                columns,
                IntStream.rangeClosed(1, columns.size()).boxed().toList(),
                Optional.empty(),
                Optional.empty());
        return binding.isStored() ? mention : expanded(mention, relation);
    }

    private Operator expanded(Scan mention, Relation relation) {
        if (relation instanceof ViewDefinition) {
            binding.rights().requireAny(relation, Privilege.SELECT);
        }
        Operator whole = relation instanceof SystemTable system
                ? new Constants(
                        Streams.zip(system.columnNames().stream(), system.columnTypes().stream(), binding.ids()::column)
                                .toList(),
                        binding.rows(system))
                : current(new Copier(binding.ids()).input(((ViewDefinition) relation).plan()));
        binding.count(whole.all(Operator.class).size());
        return new Project(
                whole,
                mention.columns(),
                mention.columnIds().stream()
                        .<Expression>map(id -> whole.columns().get(id - 1))
                        .toList());
    }

    /** A stored plan over today's definitions and fragments. */
    private Operator current(Operator stored) {
        return Rewriting.bottomUp(stored, operator -> {
            if (!(operator instanceof Scan scan)) {
                return operator instanceof Segmentation windows
                        ? StoredSegments.unlessEndless(binding, windows)
                        : RoutineUse.replaced(operator, new RoutineCalls(binding)::current);
            }
            Relation relation = read(scan, binding.definitions());
            return relation instanceof TableDefinition table
                    ? new Scan(
                            table.id(),
                            table.version(),
                            table.name(),
                            fragments(table),
                            scan.columns(),
                            scan.columnIds(),
                            Optional.empty(),
                            scan.asOf())
                    : expanded(scan, relation);
        });
    }

    private static List<Integer> fragments(TableDefinition table) {
        return table.placement().fragments().stream().map(Fragment::number).toList();
    }
}
