package org.agoradb.optimizer.bind;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.agoradb.core.access.Rights;
import org.agoradb.core.error.Problem;
import org.agoradb.core.error.Spelling;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.TableId;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.schema.Definitions;
import org.agoradb.core.schema.FunctionDefinition;
import org.agoradb.core.schema.Relation;
import org.agoradb.core.schema.SystemTable;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.rewrite.Folding;
import org.agoradb.optimizer.rewrite.Ids;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.Limit;
import org.jspecify.annotations.Nullable;

/** What all parts of one statement share while they are bound. */
public final class Binding {
    private final Definitions definitions;
    private final String schema;
    private final Folding folding;
    private final Ids ids;
    private final Set<TableId> named = new LinkedHashSet<>();
    private final Purpose purpose;
    private final Set<Integer> fixed = new HashSet<>();
    private List<? extends @Nullable Object> parameters;
    private final Map<Integer, SqlType> constantParameters = new HashMap<>();
    private boolean readsSystemTable;
    private boolean namesUser;
    private boolean continuous;
    private int terms;

    /** What is to become of the plan. */
    public enum Purpose {
        /** It runs once, with these parameters and at this time. */
        RUN,
        /** It is kept for other times, and for other values of the parameters that it only compares or stores. */
        PREPARE,
        /** It goes into the catalog, so its time and its views are left to each use. */
        STORE,
        /** It is only looked at, to see what each parameter is converted to. */
        DESCRIBE
    }

    public Binding(
            Definitions definitions,
            String schema,
            List<? extends @Nullable Object> parameters,
            Folding folding,
            Ids ids,
            Purpose purpose) {
        this.purpose = purpose;
        this.definitions = definitions;
        this.schema = schema;
        this.parameters = parameters;
        this.folding = folding;
        this.ids = ids;
    }

    /** For an expression or query that is kept in the catalog. */
    public Binding forStoring() {
        return new Binding(definitions, schema, List.of(), Folding.TIMELESS, ids, Purpose.STORE);
    }

    /** For a query that does not end, and so has no time of its own. */
    public Binding forContinuing() {
        Binding endless = new Binding(
                definitions, schema, parameters, Folding.TIMELESS, ids, isDescribing() ? purpose : Purpose.RUN);
        endless.continuous = true;
        return endless;
    }

    boolean isContinuous() {
        return continuous;
    }

    boolean isStored() {
        return purpose == Purpose.STORE;
    }

    /** Moves on to the next row of a batch. */
    public void use(List<? extends @Nullable Object> values) {
        parameters = values;
        terms = 0;
    }

    public Definitions definitions() {
        return definitions;
    }

    public Rights rights() {
        return definitions.rights();
    }

    public Ids ids() {
        return ids;
    }

    public Expression fold(Expression expression) {
        return folding.simplify(expression);
    }

    public Operator fold(Operator plan) {
        return folding.simplify(plan);
    }

    /** The tables and views that were looked up. */
    public Set<TableId> named() {
        return named;
    }

    /** Called for each term, since shorthand and views can spell out to far more than was written. */
    public void count(int more) {
        terms += more;
        Limit.PLAN_SIZE.check(terms);
    }

    /** The indexes of the parameters whose values have gone into the plan. */
    public Set<Integer> fixed() {
        return fixed;
    }

    /** Whether the plan holds a system table's rows, as they were at this moment. */
    public boolean readsSystemTable() {
        return readsSystemTable;
    }

    public boolean namesUser() {
        return namesUser;
    }

    List<List<@Nullable Object>> rows(SystemTable table) {
        readsSystemTable = true;
        return table.rows().get();
    }

    /** While describing: the types of the parameters that stand where only a constant may, by index. */
    public Map<Integer, SqlType> constantParameters() {
        return constantParameters;
    }

    public boolean isDescribing() {
        return purpose == Purpose.DESCRIBE;
    }

    Expression parameter(int index) {
        if (isDescribing()) {
            // A bare parameter is refused beside a decimal, since its digits would decide the type.
            return new Call(
                    ScalarFunction.CAST,
                    SqlType.UNKNOWN,
                    new Call(ScalarFunction.PARAMETER, SqlType.UNKNOWN, Literal.of(index)));
        }
        Literal value = value(index);
        if (purpose == Purpose.PREPARE) {
            fixed.add(index);
        }
        return value;
    }

    /** A parameter in a place where nothing but its type bears on the meaning, so that a plan can leave it open. */
    Expression openParameter(int index) {
        if (isDescribing()) {
            return parameter(index);
        }
        Literal value = value(index);
        return purpose == Purpose.PREPARE && value.value() != null
                ? new Call(ScalarFunction.PARAMETER, value.type(), Literal.of(index))
                : value;
    }

    private Literal value(int index) {
        if (index < 0 || index >= parameters.size()) {
            throw Problem.NO_SUCH_PARAMETER.with("$" + (index + 1));
        }
        return Coercion.literal(parameters.get(index));
    }

    public QualifiedName qualified(Expr.Name name) {
        if (name.parts().size() > 2) {
            throw name.place().mark(Problem.SYNTAX.with("improper qualified name (too many dotted names): " + name));
        }
        return new QualifiedName(name.parts().size() == 2 ? name.parts().get(0) : schema, name.last());
    }

    String user() {
        if (isStored()) {
            throw Problem.NOT_SUPPORTED.with("current_user in a view, a default or a check");
        }
        namesUser = true;
        return rights().user();
    }

    public String schema() {
        return schema;
    }

    public Relation relation(Expr.Name name) {
        QualifiedName qualified = qualified(name);
        Relation relation = definitions.relation(qualified).orElseThrow(() -> {
            if (FunctionDefinition.isEntry(name.last())) {
                return name.place().mark(Problem.NO_SUCH_FUNCTION.with(name));
            }
            List<String> known = definitions.relations(qualified.schema()).stream()
                    .map(other -> other.name().name())
                    .toList();
            return name.place().mark(Problem.NO_SUCH_TABLE.with(name).hint(Spelling.suggestion(name.last(), known)));
        });
        if (!(relation instanceof SystemTable)) {
            named.add(Relations.id(relation));
        }
        return relation;
    }

    public TableDefinition table(Expr.Name name) {
        if (relation(name) instanceof TableDefinition table) {
            return table;
        }
        throw name.place().mark(Problem.WRONG_OBJECT_TYPE.with(name, "a table"));
    }

    /** For more planning of what has been bound, on any thread. */
    public Binding fork() {
        Binding fork = new Binding(definitions, schema, List.of(), folding, ids.fork(), purpose);
        fork.readsSystemTable = readsSystemTable;
        return fork;
    }
}
