package org.agoradb.optimizer.parse;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.Optional;
import org.agoradb.core.error.Problem;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.From;
import org.agoradb.optimizer.syntax.Place;
import org.agoradb.optimizer.syntax.Selection;
import org.agoradb.optimizer.syntax.Statement;

/** Reads {@code INSERT}, {@code UPDATE} and {@code DELETE}. */
final class WriteParser {
    private final Tokens tokens;
    private final ExpressionParser expressions;
    private final QueryParser queries;

    WriteParser(Tokens tokens, ExpressionParser expressions, QueryParser queries) {
        this.tokens = tokens;
        this.expressions = expressions;
        this.queries = queries;
    }

    Statement write(List<Selection.Named> with) {
        String verb = tokens.name();
        if (!verb.equals("update")) {
            tokens.expect(verb.equals("insert") ? "into" : "from");
        }
        tokens.accept("only");
        Expr.Name table = tokens.qualifiedName();
        boolean aliased = tokens.at("as") || (!verb.equals("insert") && !tokens.at("set"));
        String alias = (aliased ? tokens.alias() : Optional.<String>empty()).orElse(table.last());
        Statement.Action action = switch (verb) {
            case "insert" -> insert();
            case "update" -> new Statement.Update(assignments(), queries.from("from"), where());
            default -> new Statement.Delete(queries.from("using"), where());
        };
        return new Statement.Write(
                with,
                table,
                alias,
                action,
                tokens.after(queries::items, "returning").orElse(List.of()));
    }

    private Statement.Insert insert() {
        List<Expr.Name> columns = queries.atParenthesizedQuery() ? List.of() : tokens.optionalList(tokens::simpleName);
        boolean overriding = tokens.accept("overriding", "system", "value");
        Optional<Selection> source =
                tokens.accept("default", "values") ? Optional.empty() : Optional.of(queries.query());
        return new Statement.Insert(columns, overriding, source, tokens.after(this::onConflict, "on", "conflict"));
    }

    private Statement.OnConflict onConflict() {
        Place place = tokens.place();
        List<Expr.Name> columns = tokens.optionalList(tokens::simpleName);
        Optional<String> constraint = tokens.after(tokens::name, "on", "constraint");
        if (tokens.accept("do", "nothing")) {
            return new Statement.OnConflict(columns, constraint, Optional.empty(), place);
        }
        tokens.expect("do", "update");
        return new Statement.OnConflict(
                columns, constraint, Optional.of(new Statement.Update(assignments(), List.of(), where())), place);
    }

    private Optional<Expr> where() {
        return tokens.after(expressions::expression, "where");
    }

    private List<Statement.Assignment> assignments() {
        tokens.expect("set");
        return tokens.list(this::assignment).stream().flatMap(List::stream).toList();
    }

    private List<Statement.Assignment> assignment() {
        boolean several = tokens.at("(");
        List<Expr.Name> columns = several ? tokens.optionalList(tokens::simpleName) : List.of(tokens.simpleName());
        tokens.expect("=");
        Expr value = expressions.expression();
        List<Expr> values = List.of(value);
        if (several && value instanceof Expr.Row row) {
            values = row.fields();
        } else if (columns.size() > 1 && value instanceof Expr.Scalar scalar) {
            values = columns.stream()
                    .map(column -> fieldOf(scalar, columns, column))
                    .toList();
        }
        if (values.size() != columns.size()) {
            throw value.place().mark(Problem.SYNTAX.with("number of columns does not match number of values"));
        }
        return Streams.zip(columns.stream(), values.stream(), Statement.Assignment::new)
                .toList();
    }

    /** One column of a subquery that gives a whole row. */
    private static Expr fieldOf(Expr.Scalar row, List<Expr.Name> columns, Expr.Name column) {
        From source = new From.Aliased(
                new From.Derived(row.query(), false),
                "",
                columns.stream().map(Expr.Name::last).toList(),
                row.place());
        return new Expr.Scalar(Selection.Select.of(column, source), row.place());
    }
}
