package org.agoradb.optimizer.parse;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.agoradb.core.error.Problem;
import org.agoradb.optimizer.grammar.Dialect;
import org.agoradb.optimizer.grammar.Grammar;
import org.agoradb.optimizer.grammar.ParseException;
import org.agoradb.optimizer.grammar.Token;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.From;
import org.agoradb.optimizer.syntax.Limit;
import org.agoradb.optimizer.syntax.Over;
import org.agoradb.optimizer.syntax.Place;
import org.agoradb.optimizer.syntax.Selection;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Reads the parts of a query that Calcite's grammar hands over. */
final class QueryParser implements Dialect {
    private static final Set<String> STARTS = Set.of("select", "values", "with", "table");
    private static final Set<String> CONTINUATIONS =
            Set.of(")", "union", "intersect", "except", "order", "limit", "offset", "fetch");

    private final Tokens tokens;
    private final ExpressionParser expressions;
    private final InvocationParser invocations;

    QueryParser(Tokens tokens, ExpressionParser expressions) {
        this.tokens = tokens;
        this.expressions = expressions;
        invocations = new InvocationParser(tokens, expressions);
    }

    static SqlNode queryOrValue(Grammar grammar) throws ParseException {
        return grammar.AnyQueryOrExpr();
    }

    /** Empty unless {@code ORDER BY} is next. */
    static List<Selection.Order> order(Tokens tokens) {
        return tokens.at("order")
                ? tokens.calcite(grammar -> grammar.OrderBy(true)).stream()
                        .map(Nodes::order)
                        .toList()
                : List.of();
    }

    Selection query() {
        if (!STARTS.contains(tokens.word()) && !tokens.at("(")) {
            throw tokens.unexpected();
        }
        return Nodes.query(tokens.calcite(QueryParser::queryOrValue));
    }

    /** Whether the next parenthesis holds a query, and not a join or a list that starts with one. */
    boolean atParenthesizedQuery() {
        return holdsQuery(tokens.peek(0));
    }

    private static boolean holdsQuery(Token open) {
        if (Tokens.nesting(open) != 1) {
            return false;
        } else if (Tokens.nesting(open.next) != 1) {
            return STARTS.contains(open.next.image.toLowerCase(Locale.ROOT)) && !open.next.next.image.matches("[,)]");
        }
        return CONTINUATIONS.contains(closing(open.next).next.image.toLowerCase(Locale.ROOT)) && holdsQuery(open.next);
    }

    static Token closing(Token open) {
        Token token = open;
        for (int depth = 1; depth > 0 && !token.image.isEmpty(); depth += Tokens.nesting(token)) {
            token = token.next;
        }
        return token;
    }

    @Override
    public SqlNode expression() {
        return Nodes.of(expressions.expression());
    }

    @Override
    public SqlNode select() {
        Place place = tokens.place();
        tokens.skipStream();
        boolean distinct = !tokens.accept("all") && tokens.accept("distinct");
        List<Expr> distinctOn = distinct && tokens.accept("on")
                ? tokens.parenthesized(() -> tokens.list(expressions::expression))
                : List.of();
        List<Selection.Item> items = tokens.at("from") ? List.of() : items();
        if (tokens.at("into")) {
            throw tokens.unsupported("SELECT INTO").hint("Use CREATE TABLE AS.");
        }
        List<From> from = from("from");
        Optional<Expr> where = tokens.after(expressions::expression, "where");
        List<List<Expr>> groups = tokens.at("group") ? Nodes.groupingSets(tokens.calcite(Grammar::GroupBy)) : List.of();
        Optional<Expr> having = tokens.after(expressions::expression, "having");
        return Nodes.of(
                new Selection.Select(distinct, distinctOn, items, from, where, groups, having, windows()), place);
    }

    List<Selection.Item> items() {
        return tokens.list(() -> {
            Place place = tokens.place();
            return tokens.accept("*")
                    ? new Selection.Item(new Expr.Star(List.of(), place), Optional.empty())
                    : new Selection.Item(expressions.expression(), tokens.alias());
        });
    }

    private Map<String, Over> windows() {
        Map<String, Over> windows = new LinkedHashMap<>();
        for (boolean more = tokens.accept("window"); more; more = tokens.accept(",")) {
            Expr.Name name = tokens.simpleName();
            tokens.expect("as");
            if (windows.put(name.last(), invocations.window()) != null) {
                throw name.place().mark(Problem.WINDOWING.with("window \"" + name + "\" is already defined"));
            }
        }
        return windows;
    }

    @Override
    public SqlNode ordered(SqlNode query) {
        if (!tokens.at("order")
                && !tokens.at("limit")
                && !tokens.at("offset")
                && !tokens.at("fetch")
                && !tokens.at("for")) {
            return query;
        }
        Selection body = Nodes.query(query);
        List<Selection.Order> order = order(tokens);
        Optional<Expr> offset = offset();
        Optional<Expr> limit = Optional.empty();
        boolean withTies = false;
        if (!tokens.accept("limit", "all") && tokens.accept("limit")) {
            limit = Optional.of(expressions.expression());
        } else if (tokens.accept("fetch", "first") || tokens.accept("fetch", "next")) {
            limit = Optional.of(
                    tokens.at("row") || tokens.at("rows")
                            ? new Expr.Constant(1L, tokens.place())
                            : expressions.expression());
            tokens.expect(tokens.at("row") ? "row" : "rows");
            withTies = tokens.accept("with", "ties");
            if (!withTies) {
                tokens.expect("only");
            }
        }
        Selection ordered = new Selection.Ordered(body, order, offset.or(this::offset), limit, withTies);
        if (tokens.at("for")) {
            throw tokens.unsupported("locking rows with FOR " + tokens.word(1).toUpperCase(Locale.ROOT));
        }
        return Nodes.of(ordered, Nodes.place(query));
    }

    private Optional<Expr> offset() {
        Optional<Expr> offset = tokens.after(expressions::expression, "offset");
        if (offset.isPresent()) {
            tokens.acceptAny("row", "rows");
        }
        return offset;
    }

    @Override
    public SqlWithItem withItem(SqlLiteral recursive) {
        SqlIdentifier name = tokens.calcite(Grammar::SimpleIdentifier);
        SqlNodeList columns = tokens.at("(") ? tokens.calcite(Grammar::ParenthesizedSimpleIdentifierList) : null;
        tokens.expect("as");
        // Whether a definition is computed once is the planner's choice, and changes no answer.
        tokens.accept("not");
        tokens.accept("materialized");
        if (tokens.at("(", "insert") || tokens.at("(", "update") || tokens.at("(", "delete")) {
            throw tokens.unsupported("changing rows inside WITH");
        }
        SqlParserPos position = name.getParserPosition();
        return new SqlWithItem(
                position, name, columns, Nodes.of(tokens.parenthesized(this::query), Nodes.place(name)), recursive);
    }

    /** Empty unless the word is next. */
    List<From> from(String word) {
        List<From> items = tokens.after(() -> tokens.list(this::joined), word).orElse(List.of());
        Limit.JOINED.check(items.size());
        return items;
    }

    private From joined() {
        From left = item();
        for (int count = 2;
                Set.of("join", "inner", "left", "right", "full", "cross", "natural")
                        .contains(tokens.word());
                count++) {
            Limit.JOINED.check(count);
            left = join(left);
        }
        return left;
    }

    private From join(From left) {
        Place place = tokens.place();
        boolean natural = tokens.accept("natural");
        boolean cross = !natural && tokens.accept("cross");
        From.Side preserved = switch (cross ? "" : tokens.word()) {
            case "left" -> From.Side.LEFT;
            case "right" -> From.Side.RIGHT;
            case "full" -> From.Side.BOTH;
            default -> From.Side.NEITHER;
        };
        if (preserved != From.Side.NEITHER) {
            tokens.next();
        }
        tokens.accept(preserved == From.Side.NEITHER ? "inner" : "outer");
        tokens.expect("join");
        if (natural || cross) {
            return new From.Joined(preserved, left, item(), natural, List.of(), Optional.empty(), place);
        }
        From right = joined();
        if (tokens.accept("using")) {
            return new From.Joined(
                    preserved,
                    left,
                    right,
                    false,
                    tokens.parenthesized(() -> tokens.list(tokens::name)),
                    Optional.empty(),
                    place);
        }
        tokens.expect("on");
        return new From.Joined(preserved, left, right, false, List.of(), Optional.of(expressions.expression()), place);
    }

    private From item() {
        boolean lateral = tokens.accept("lateral");
        From item;
        if (atParenthesizedQuery()) {
            item = new From.Derived(tokens.parenthesized(this::query), lateral);
        } else if (tokens.at("(")) {
            item = tokens.parenthesized(this::joined);
        } else if (tokens.at("table", "(")) {
            item = new WindowParser(tokens, expressions, this).window();
        } else if (invocations.atInvocation()) {
            item = new From.Generated(invocations.invocation());
        } else {
            tokens.accept("only");
            From.Table table = new From.Table(tokens.qualifiedName());
            item = tokens.accept("for", "system_time", "as", "of")
                    ? new From.Dated(table, expressions.expression())
                    : table;
        }
        return aliased(tokens.at("match_recognize", "(") ? new MatchParser(tokens, expressions).after(item) : item);
    }

    private From aliased(From item) {
        Place place = tokens.place();
        return tokens.alias()
                .<From>map(name -> new From.Aliased(item, name, tokens.optionalList(tokens::name), place))
                .orElse(item);
    }
}
