package org.agoradb.optimizer.syntax;

import java.util.List;
import java.util.Optional;
import org.agoradb.core.command.Command;

/** A statement as written. */
public sealed interface Statement
        permits Selection,
                Ddl,
                Statement.Write,
                Statement.Watch,
                Statement.Explain,
                Statement.Analyze,
                Statement.Ready {
    /** One that needs no catalog to become a command. */
    record Ready(Command command) implements Statement {}

    /** {@code SELECT STREAM}. {@code plain} is what the same words mean if {@code stream} is a column. */
    record Watch(Selection query, Optional<Expr> startingAt, Optional<Statement> plain) implements Statement {}

    record Explain(Command.Explain.Mode mode, Statement subject) implements Statement {}

    /** With no names, every table of the session's schema. */
    record Analyze(List<Expr.Name> tables) implements Statement {}

    record Write(
            List<Selection.Named> with, Expr.Name table, String alias, Action action, List<Selection.Item> returning)
            implements Statement {}

    sealed interface Action {}

    /** Without a source, one row of defaults. */
    record Insert(
            List<Expr.Name> columns, boolean overriding, Optional<Selection> source, Optional<OnConflict> onConflict)
            implements Action {}

    record Update(List<Assignment> assignments, List<From> from, Optional<Expr> where) implements Action {}

    record Delete(List<From> using, Optional<Expr> where) implements Action {}

    /** Without an update, {@code DO NOTHING}. */
    record OnConflict(List<Expr.Name> columns, Optional<String> constraint, Optional<Update> update, Place place) {}

    record Assignment(Expr.Name column, Expr value) {}
}
