package org.agoradb.core.schema;

import java.util.Optional;
import java.util.stream.Stream;
import org.agoradb.core.access.Access;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.plan.Routine;

/**
 * A user's function in the catalog, which keeps, versions and guards it as it does a view. Its name there ends in
 * {@code ()}, so a table may have the same one.
 */
public record FunctionDefinition(long version, Routine routine, Access access) implements Relation {
    private static final String MARK = "()";

    public static String entryOf(String function) {
        return function + MARK;
    }

    public static QualifiedName entryOf(QualifiedName function) {
        return new QualifiedName(function.schema(), entryOf(function.name()));
    }

    public static boolean isEntry(String name) {
        return name.endsWith(MARK);
    }

    public static String functionOf(String entry) {
        return entry.substring(0, entry.length() - MARK.length());
    }

    /** The function of this name, if there is one. */
    public static Optional<FunctionDefinition> find(QualifiedName function, Definitions definitions) {
        return definitions
                .relation(entryOf(function))
                .filter(FunctionDefinition.class::isInstance)
                .map(FunctionDefinition.class::cast);
    }

    /** All those of a schema. */
    public static Stream<FunctionDefinition> in(String schema, Definitions definitions) {
        return definitions.relations(schema).stream()
                .filter(FunctionDefinition.class::isInstance)
                .map(FunctionDefinition.class::cast);
    }

    @Override
    public QualifiedName name() {
        return entryOf(routine.name());
    }

    public FunctionDefinition with(Access other) {
        return new FunctionDefinition(version, routine, other);
    }
}
