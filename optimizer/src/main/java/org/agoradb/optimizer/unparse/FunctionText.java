package org.agoradb.optimizer.unparse;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.ByteString;
import java.util.HexFormat;
import java.util.Optional;
import org.agoradb.core.id.Words;
import org.agoradb.core.market.Money;
import org.agoradb.core.plan.Routine;

/** Writes the statements that make users' functions. */
public final class FunctionText {
    private FunctionText() {}

    /** Its SQL is empty if the module cannot be had. */
    public static Recipe.Step step(Routine routine, Optional<ByteString> module) {
        String sql = module.map(bytes -> heading(routine) + " LANGUAGE WASM AS X'"
                        + HexFormat.of().formatHex(bytes.toByteArray()) + "', "
                        + Spelled.quoted(routine.code().export()))
                .orElse("");
        return Recipe.Step.plain("function", routine.name(), sql);
    }

    private static String heading(Routine routine) {
        Routine.Shape shape = routine.shape();
        Routine.Licence licence = routine.licence();
        return "CREATE " + (shape.kind() == Routine.Kind.AGGREGATE ? "AGGREGATE " : "FUNCTION ")
                + routine.name().quoted() + shape
                + shape.state().map(type -> " STATE " + type).orElse("")
                + (shape.merges() ? " PARALLEL SAFE" : "")
                + (shape.strict() ? "" : " CALLED ON NULL INPUT")
                + (licence.price().equals(Money.ZERO) ? "" : " PRICE " + licence.price())
                + (licence.trusted().isEmpty()
                        ? ""
                        : licence.trusted().stream()
                                .map(site -> Words.quoted(site.name()))
                                .collect(joining(", ", " RESTRICT TO (", ")")));
    }
}
