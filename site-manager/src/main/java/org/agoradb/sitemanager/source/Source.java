package org.agoradb.sitemanager.source;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.schema.FragmentStatistics;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Something that a site's owner has attached: a database, a folder or a web service. Any number of threads may use it. */
public interface Source extends AutoCloseable {
    /**
     * A table as the source has it.
     *
     * @param name what it is to be called in SQL
     * @param original what the source calls it, which comes back as {@link Foreign#table}
     * @param columns in order, by name
     * @param parameters the columns for which a reader must give values
     */
    record Shape(String name, String original, Map<String, SqlType> columns, List<String> parameters) {}

    /** The tables of a schema that were asked for, and the names of the rest. */
    record Contents(List<Shape> wanted, List<String> leftOut) {
        public static Contents of(List<Shape> all, Predicate<String> wanted) {
            return new Contents(
                    all.stream().filter(shape -> wanted.test(shape.name())).toList(),
                    all.stream().map(Shape::name).filter(wanted.negate()).toList());
        }
    }

    /**
     * Rows that a task wants.
     *
     * @param plan a scan, or a plan that the source {@link #computes}
     * @param arguments for a table with parameters, each list of values for them, in their order, whose rows are wanted
     * @param check throws once the task has been stopped, and must be run several times a second
     */
    record Request(
            Operator plan,
            Function<Scan, TableDefinition> tables,
            List<List<Object>> arguments,
            double expectedRows,
            Runnable check) {}

    /** Empty if it has no such schema. A table whose name is not wanted cannot make it fail. */
    Contents describe(String schema, Predicate<String> wanted);

    FragmentStatistics measure(TableDefinition table);

    /** Whether it would give Agora's own answer to a plan over its tables, in any order of rows. */
    default boolean computes(Operator plan, Function<Scan, TableDefinition> tables) {
        return false;
    }

    /** Gives the plan's rows on the calling thread, each value fitted to its column's type. Past a limit it may give more. */
    void read(Request request, Consumer<List<@Nullable Object>> rows);

    /** Throws {@link Problem#SOURCE_DOWN} if it is sure that a read would. */
    default void probe() {}

    /** Reads that are under way may fail. */
    @Override
    void close();
}
