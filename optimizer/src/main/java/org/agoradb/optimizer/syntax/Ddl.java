package org.agoradb.optimizer.syntax;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.agoradb.core.access.Privilege;
import org.agoradb.core.command.Command;
import org.agoradb.core.command.Reshaping;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.schema.ColumnDefinition;
import org.agoradb.core.schema.IndexDefinition;
import org.agoradb.core.schema.Placement;
import org.agoradb.core.search.Language;
import org.agoradb.core.type.SqlType;

/** A definition as written. */
public sealed interface Ddl extends Statement {
    record CreateSchema(String name, boolean ifNotExists) implements Ddl {}

    record MoveSchema(String name, Expr.Name to) implements Ddl {}

    record TakeSchema(String name) implements Ddl {}

    record CreateTable(Expr.Name name, boolean ifNotExists, List<Element> elements, Layout layout) implements Ddl {}

    record CreateTableAs(
            Expr.Name name, boolean ifNotExists, List<String> columns, Layout layout, Selection query, boolean withData)
            implements Ddl {}

    record CreateView(Expr.Name name, boolean orReplace, List<String> columns, Selection query) implements Ddl {}

    record CreateMaterializedView(CreateTableAs table, Optional<Duration> refresh) implements Ddl {}

    record CreateStream(
            CreateTable table,
            Expr.Name time,
            Duration slack,
            Optional<Duration> timeout,
            Optional<Duration> retention,
            Optional<Expr.Name> standby)
            implements Ddl {}

    /** {@code target} is the table that it fills, as that would be created if it is missing. */
    record CreateContinuousQuery(
            Expr.Name name,
            boolean ifNotExists,
            CreateTableAs target,
            String text,
            Optional<Expr> startingAt,
            Optional<Expr> budget)
            implements Ddl {}

    /** With no {@code site}, the source is the home site's. */
    record Import(String schema, Command.Import.Choice choice, String source, Optional<Expr.Name> site, String into)
            implements Ddl {}

    record CreateFunction(
            Expr.Name name,
            boolean orReplace,
            Routine.Shape shape,
            Expr module,
            String export,
            Optional<Expr> price,
            List<String> trusted)
            implements Ddl {}

    /** A statement that names functions by their entries in the catalog, and some of them by their parameters too. */
    record AboutFunctions(Map<Expr.Name, List<SqlType>> parameters, Ddl statement) implements Ddl {}

    record Refresh(Expr.Name view) implements Ddl {}

    record CreateIndex(Expr.Name table, boolean ifNotExists, Key index) implements Ddl {}

    record Alter(Kind kind, Expr.Name name, boolean ifExists, List<Alteration> alterations) implements Ddl {}

    /** {@code splitAt} completes a split once the key's type is known. */
    record Reshape(Expr.Name table, boolean ifExists, Reshaping change, Optional<Expr> splitAt) implements Ddl {}

    record Drop(Kind kind, List<Expr.Name> names, boolean ifExists, boolean cascade) implements Ddl {}

    record Truncate(List<Expr.Name> tables) implements Ddl {}

    /** A {@code GRANT} or {@code REVOKE} on tables and views, or on all those of some schemas. */
    record Regrant(boolean grant, List<Permit> permits, List<Expr.Name> names, boolean ofSchemas, List<String> grantees)
            implements Ddl {}

    /** With no columns, it is on the whole. */
    record Permit(Privilege privilege, List<Expr.Name> columns) {}

    enum Kind {
        TABLE,
        VIEW,
        MATERIALIZED_VIEW,
        STREAM,
        CONTINUOUS_QUERY,
        INDEX,
        FUNCTION,
        SCHEMA
    }

    /**
     * A placement clause.
     *
     * @param parts of a hash; 0 for as many as there are sites
     * @param sites empty without {@code AT}
     */
    record Layout(
            Placement.Scheme scheme, Optional<Expr.Name> key, int parts, List<Expr> splits, List<Expr.Name> sites) {}

    sealed interface Alteration {}

    /** What {@code CREATE TABLE} lists and {@code ALTER TABLE} adds. A column's keys and checks follow it as elements. */
    sealed interface Element extends Alteration {}

    record Field(
            Expr.Name name,
            boolean ifNotExists,
            SqlType type,
            boolean notNull,
            Optional<Expr> defaultValue,
            Optional<ColumnDefinition.Identity> identity)
            implements Element {}

    record Key(Optional<String> name, IndexDefinition.Kind kind, List<Expr.Name> columns, Optional<Language> language)
            implements Element {
        public Key(Optional<String> name, IndexDefinition.Kind kind, List<Expr.Name> columns) {
            this(name, kind, columns, Optional.empty());
        }
    }

    record Check(Optional<String> name, Expr condition) implements Element {}

    /** One that is not enforced: only its names are checked. */
    record ForeignKey(List<Expr.Name> columns, Expr.Name target) implements Element {}

    record DropColumn(Expr.Name column, boolean ifExists) implements Alteration {}

    record DropConstraint(String name, boolean ifExists) implements Alteration {}

    record RenameColumn(Expr.Name column, String to) implements Alteration {}

    /** With no sites, it lifts the restriction. */
    record Restrict(List<Expr.Name> sites) implements Alteration {}

    record Entrust(Expr.Name trustClass) implements Alteration {}

    record Rename(String to) implements Alteration {}

    record Pause(boolean paused) implements Alteration {}

    record Transfer(String owner) implements Alteration {}

    record SetDefault(Expr.Name column, Optional<Expr> value) implements Alteration {}

    record SetNotNull(Expr.Name column, boolean notNull) implements Alteration {}
}
