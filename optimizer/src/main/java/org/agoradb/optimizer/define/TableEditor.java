package org.agoradb.optimizer.define;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.agoradb.core.access.Grant;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.error.Spelling;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Subquery;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Reads;
import org.agoradb.core.plan.RoutineUse;
import org.agoradb.core.schema.CheckDefinition;
import org.agoradb.core.schema.ColumnDefinition;
import org.agoradb.core.schema.IndexDefinition;
import org.agoradb.core.schema.Placement;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.schema.ViewDefinition;
import org.agoradb.optimizer.bind.Binding;
import org.agoradb.optimizer.bind.Coercion;
import org.agoradb.optimizer.bind.ExpressionBinder;
import org.agoradb.optimizer.bind.Relations;
import org.agoradb.optimizer.bind.Scope;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.syntax.Ddl;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.Limit;

/** A table's definition while a statement builds or alters it. */
final class TableEditor {
    private final Binding binding;
    private final TableDefinition base;
    private final List<ColumnDefinition> columns;
    private final List<IndexDefinition> indexes;
    private final List<CheckDefinition> checks;
    private QualifiedName name;
    private Placement placement;
    private int nextId;

    TableEditor(Binding binding, TableDefinition base) {
        this.binding = binding;
        this.base = base;
        columns = new ArrayList<>(base.columns());
        indexes = new ArrayList<>(base.indexes());
        checks = new ArrayList<>(base.checks());
        name = base.name();
        placement = base.placement();
        nextId = base.nextId();
    }

    TableDefinition table() {
        return new TableDefinition(
                base.id(),
                base.version() + 1,
                name,
                List.copyOf(columns),
                List.copyOf(indexes),
                List.copyOf(checks),
                placement,
                nextId,
                base.materialization(),
                base.foreign(),
                base.streaming(),
                base.access()
                        .keeping(grant -> grant.column() == Grant.WHOLE
                                || columns.stream().anyMatch(column -> column.id() == grant.column())));
    }

    void place(Placement where) {
        placement = where;
    }

    void apply(Ddl.Alteration alteration) {
        if (alteration instanceof Ddl.Field field) {
            if (!field.ifNotExists() || table().column(field.name().last()).isEmpty()) {
                addColumn(field);
            }
        } else if (alteration instanceof Ddl.Key key) {
            addIndex(key);
        } else if (alteration instanceof Ddl.Check check) {
            addCheck(check);
        } else if (alteration instanceof Ddl.ForeignKey key) {
            key.columns().forEach(this::column);
            if (!binding.qualified(key.target()).equals(name)) {
                binding.table(key.target());
            }
        } else if (alteration instanceof Ddl.DropColumn drop) {
            if (!drop.ifExists() || table().column(drop.column().last()).isPresent()) {
                dropColumn(column(drop.column()));
            }
        } else if (alteration instanceof Ddl.DropConstraint drop) {
            boolean found = indexes.removeIf(index -> index.name().equals(drop.name()))
                    || checks.removeIf(check -> check.name().equals(drop.name()));
            if (!found && !drop.ifExists()) {
                throw Problem.NO_SUCH_OBJECT
                        .with("constraint", drop.name())
                        .hint(Spelling.suggestion(drop.name(), constraintNames()));
            }
        } else if (alteration instanceof Ddl.RenameColumn rename) {
            checkUnused(rename.to());
            replace(column(rename.column()).withName(rename.to()));
        } else if (alteration instanceof Ddl.Rename rename) {
            name = new QualifiedName(name.schema(), rename.to());
        } else if (alteration instanceof Ddl.SetDefault set) {
            setDefault(column(set.column()), set.value());
        } else {
            setNotNull((Ddl.SetNotNull) alteration);
        }
    }

    void renameIndex(IndexDefinition index, String to) {
        indexes.set(
                indexes.indexOf(index),
                new IndexDefinition(
                        index.id(), indexName(Optional.of(to), ""), index.kind(), index.columns(), index.language()));
    }

    private ColumnDefinition column(Expr.Name column) {
        return Relations.column(table(), column);
    }

    private void replace(ColumnDefinition changed) {
        columns.replaceAll(column -> column.id() == changed.id() ? changed : column);
    }

    private void checkUnused(String column) {
        if (columns.stream().anyMatch(other -> other.name().equals(column))) {
            throw Problem.DUPLICATE_COLUMN.with(column);
        }
    }

    private void addColumn(Ddl.Field field) {
        checkUnused(field.name().last());
        Limit.COLUMNS.check(columns.size() + 1);
        if (field.identity().isPresent() && !field.type().isInteger()) {
            throw Problem.BAD_ARGUMENT.with("an identity column must be smallint, integer or bigint");
        }
        ColumnDefinition column = new ColumnDefinition(
                nextId++,
                field.name().last(),
                field.type(),
                field.notNull() || field.identity().isPresent(),
                Optional.empty(),
                field.identity());
        columns.add(column);
        setDefault(column, field.defaultValue());
    }

    private void setDefault(ColumnDefinition column, Optional<Expr> written) {
        if (written.isPresent() && column.identity().isPresent()) {
            throw Problem.SYNTAX.with(
                    "column \"" + column.name() + "\" is an identity column, and can have no default");
        }
        ExpressionBinder expressions =
                new ExpressionBinder(binding.forStoring(), Scope.root()).in("DEFAULT expressions");
        replace(column.withDefault(written.map(expr -> expr.place()
                .blame(() -> selfContained(Coercion.assign(expressions.bind(expr), column.name(), column.type()))))));
    }

    private void setNotNull(Ddl.SetNotNull set) {
        ColumnDefinition column = column(set.column());
        boolean inKey = indexes.stream()
                .anyMatch(index -> index.kind() == IndexDefinition.Kind.PRIMARY
                        && index.columns().contains(column.id()));
        if (!set.notNull() && (inKey || column.identity().isPresent())) {
            throw Problem.BAD_DEFINITION.with(
                    "column \"" + column.name() + "\" is in a primary key or is an identity column");
        }
        replace(column.withNotNull(set.notNull()));
    }

    private void dropColumn(ColumnDefinition column) {
        if (column.id() == placement.keyColumn() || columns.size() == 1) {
            throw Problem.BAD_DEFINITION.with(
                    "cannot drop column \"" + column.name() + "\": it is the table's fragment column or its only one");
        }
        for (ViewDefinition view : binding.definitions().dependents(base.id())) {
            if (view.plan().all(Scan.class).stream()
                    .anyMatch(scan ->
                            scan.table().equals(base.id()) && scan.columnIds().contains(column.id()))) {
                throw Problem.DEPENDENT_OBJECTS
                        .with("column " + column.name(), "view " + view.name())
                        .hint("Drop or replace the view first.");
            }
        }
        columns.remove(column);
        indexes.removeIf(index -> index.columns().contains(column.id()));
        checks.removeIf(check -> Reads.of(check.condition()).stream().anyMatch(read -> read.id() == column.id()));
    }

    private void addIndex(Ddl.Key key) {
        List<ColumnDefinition> indexed =
                Lists.map(key.columns(), this::column).stream().distinct().toList();
        List<Integer> ids = Lists.map(indexed, ColumnDefinition::id);
        boolean primary = key.kind() == IndexDefinition.Kind.PRIMARY;
        if (key.language().isPresent()
                && !(indexed.size() == 1 && indexed.get(0).type().isText())) {
            throw Problem.BAD_DEFINITION.with("a text index is on one column of text");
        } else if (primary && indexes.stream().anyMatch(index -> index.kind() == key.kind())) {
            throw Problem.BAD_DEFINITION.with(
                    "multiple primary keys for table \"" + name.name() + "\" are not allowed");
        } else if (key.kind() != IndexDefinition.Kind.PLAIN
                && placement.scheme() != Placement.Scheme.SINGLE
                && !ids.contains(placement.keyColumn())) {
            throw key.columns()
                    .get(0)
                    .place()
                    .mark(Problem.BAD_DEFINITION
                            .with("a primary or unique key must contain the fragment column \""
                                    + table().column(placement.keyColumn()).name() + "\"")
                            .hint("Add it to the key, or fragment the table by one of the key's columns."));
        }
        String suffix = primary
                ? "pkey"
                : indexed.stream()
                        .map(ColumnDefinition::name)
                        .collect(joining("_", "", key.kind() == IndexDefinition.Kind.PLAIN ? "_idx" : "_key"));
        indexes.add(new IndexDefinition(nextId++, indexName(key.name(), suffix), key.kind(), ids, key.language()));
        if (primary) {
            indexed.forEach(column -> replace(column.withNotNull(true)));
        }
    }

    /** An index's name is unique in its schema. */
    private String indexName(Optional<String> wanted, String suffix) {
        Set<String> own = constraintNames();
        Predicate<String> taken = index -> own.contains(index)
                || binding.definitions()
                        .indexed(new QualifiedName(name.schema(), index))
                        .filter(other -> !other.id().equals(base.id()))
                        .isPresent();
        return unique(wanted, suffix, taken, Problem.DUPLICATE_TABLE::with);
    }

    private void addCheck(Ddl.Check check) {
        Scope row = Scope.root()
                .inner(Scope.Sources.of(
                        name.name(),
                        Lists.map(columns, column -> new Column(column.id(), column.name(), column.type()))));
        Expression condition = selfContained(
                new ExpressionBinder(binding.forStoring(), row).in("CHECK").condition(check.condition()));
        Set<Column> read = Reads.of(condition);
        String suffix = read.size() == 1 ? read.iterator().next().name() + "_check" : "check";
        checks.add(new CheckDefinition(
                unique(
                        check.name(),
                        suffix,
                        constraintNames()::contains,
                        taken -> Problem.DUPLICATE_OBJECT.with("constraint", taken)),
                condition));
    }

    private String unique(
            Optional<String> wanted, String suffix, Predicate<String> taken, Function<String, AgoraException> clash) {
        if (wanted.filter(taken).isPresent()) {
            throw clash.apply(wanted.get());
        }
        String stem = name.name() + "_" + suffix;
        return wanted.orElseGet(() -> IntStream.iterate(0, n -> n + 1)
                .mapToObj(n -> n == 0 ? stem : stem + n)
                .filter(taken.negate())
                .findFirst()
                .orElseThrow());
    }

    private Set<String> constraintNames() {
        return new HashSet<>(
                Lists.join(Lists.map(indexes, IndexDefinition::name), Lists.map(checks, CheckDefinition::name)));
    }

    private static Expression selfContained(Expression expression) {
        if (expression.contains(Subquery.class::isInstance)) {
            throw Problem.NOT_SUPPORTED.with("a subquery in a default or a check");
        } else if (RoutineUse.isIn(expression)) {
            throw Problem.NOT_SUPPORTED.with("a user's function in a default or a check");
        }
        return expression;
    }
}
