package org.agoradb.coordinator.system;

import com.google.common.base.Joiner;
import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.agoradb.catalog.Catalog;
import org.agoradb.core.command.Publisher;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.schema.FunctionDefinition;
import org.agoradb.core.schema.SystemTable;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.unparse.FunctionText;
import org.agoradb.optimizer.unparse.Recipe;

/** The table that shows users' functions, and their part in {@code agora.definitions}. */
public final class FunctionTables {
    private FunctionTables() {}

    public static SystemTable functions(Catalog catalog) {
        return new Columns<FunctionDefinition>()
                .text("function_schema", function -> function.routine().name().schema())
                .text("function_name", function -> function.routine().name().name())
                .text(
                        "kind",
                        function -> function.routine().shape().kind().name().toLowerCase(Locale.ROOT))
                .text("signature", function -> function.routine().shape())
                .text("owner", function -> function.access().owner())
                .text("publisher", function -> function.routine().licence().publisher())
                .credits(
                        "price",
                        function -> Optional.of(function.routine().licence().price()))
                .text(
                        "restricted_to",
                        function -> Joiner.on(", ")
                                .join(function.routine().licence().trusted()))
                .add(
                        "memory",
                        SqlType.BIGINT,
                        function -> function.routine().code().memory())
                .text("sha256", function -> function.routine().code().digest())
                .table("functions", () -> {
                    catalog.survey();
                    return all(catalog).toList();
                });
    }

    /** Puts the functions after the schemas, and so before any view. */
    static List<Recipe.Step> added(List<Recipe.Step> recipe, Catalog catalog, Publisher publisher) {
        List<Recipe.Step> steps = new ArrayList<>(recipe);
        steps.addAll(
                (int) recipe.stream()
                        .takeWhile(step -> step.kind().equals("schema"))
                        .count(),
                all(catalog)
                        .map(FunctionDefinition::routine)
                        .map(routine -> FunctionText.step(routine, module(routine, publisher)))
                        .toList());
        return steps;
    }

    private static Optional<ByteString> module(Routine routine, Publisher publisher) {
        try {
            return Optional.of(publisher.module(routine));
        } catch (AgoraException withheld) {
            return Optional.empty();
        }
    }

    static Stream<FunctionDefinition> all(Catalog catalog) {
        return catalog.schemas().stream().flatMap(schema -> FunctionDefinition.in(schema, catalog.definitions()));
    }
}
