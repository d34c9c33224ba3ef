package org.agoradb.bidder.pricing;

import com.google.common.base.Splitter;
import dev.cel.bundle.Cel;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelIssue;
import dev.cel.common.CelOptions;
import dev.cel.common.CelSourceLocation;
import dev.cel.common.CelValidationException;
import dev.cel.common.types.CelType;
import dev.cel.common.types.ListType;
import dev.cel.common.types.SimpleType;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import java.text.Normalizer;
import java.util.Map;
import java.util.Set;
import org.agoradb.core.config.Section;

/** A CEL expression over a {@link Job}, whose type was checked when the file was read. */
final class Formula {
    private static final Cel CEL = CelFactory.standardCelBuilder()
            .setOptions(CelOptions.current()
                    .enableHeterogeneousNumericComparisons(true)
                    .comprehensionMaxIterations(10_000)
                    .build())
            .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
            .addVar("requester", SimpleType.STRING)
            .addVar("work", SimpleType.STRING)
            .addVar("tables", ListType.create(SimpleType.STRING))
            .addVar("hour", SimpleType.INT)
            .addVar("weekday", SimpleType.INT)
            .addVar("home", SimpleType.STRING)
            .addVar("buyer", SimpleType.STRING)
            .addVar("fragments", ListType.create(SimpleType.INT))
            .addVar("rows", SimpleType.DOUBLE)
            .addVar("load", SimpleType.DOUBLE)
            .build();

    private final CelRuntime.Program program;

    private Formula(CelRuntime.Program program) {
        this.program = program;
    }

    static Formula condition(Section rule, String key) {
        return compile(rule, key, rule.text(key).orElse("true"), Set.of(SimpleType.BOOL), "true or false");
    }

    /** The key may hold a plain number as well as an expression. */
    static Formula number(Section rule, String key) {
        String source = rule.value(key).orElse(1).toString();
        return compile(rule, key, source, Set.of(SimpleType.INT, SimpleType.DOUBLE), "a number");
    }

    Object evaluate(Map<String, Object> variables) throws CelEvaluationException {
        return program.eval(variables);
    }

    static Map<String, Object> variables(Job job) {
        return Map.of(
                "requester", composed(job.requester()),
                "home", job.home().name(),
                "buyer", job.buyer().name(),
                "work", job.work(),
                "tables", job.tables().stream().map(Formula::composed).toList(),
                "fragments", job.fragments().stream().map(Integer::longValue).toList(),
                "rows", job.rows(),
                "hour", (long) job.time().getHour(),
                "weekday", (long) job.time().getDayOfWeek().getValue(),
                "load", job.load());
    }

    /** An accented name that looks the same must match, however an editor or a client encoded it. */
    static String composed(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFC);
    }

    /** How many characters of the text as written come before a place in the text as compiled. */
    private static int offset(String source, CelSourceLocation place) {
        int compiled = Splitter.on('\n')
                        .splitToStream(composed(source))
                        .limit(Math.max(0, place.getLine() - 1))
                        .mapToInt(line -> length(line) + 1)
                        .sum()
                + Math.max(0, place.getColumn());
        int written = Math.min(compiled, length(source));
        while (written < length(source)
                && length(composed(source.substring(0, source.offsetByCodePoints(0, written + 1)))) <= compiled) {
            written++;
        }
        return written;
    }

    private static int length(String text) {
        return text.codePointCount(0, text.length());
    }

    private static Formula compile(Section rule, String key, String source, Set<CelType> types, String expected) {
        try {
            CelAbstractSyntaxTree tree = CEL.compile(composed(source)).getAst();
            if (!types.contains(tree.getResultType())) {
                throw rule.mistake(key, "'" + key + "' must give " + expected);
            }
            return new Formula(CEL.createProgram(tree));
        } catch (CelValidationException e) {
            CelIssue issue = e.getErrors().get(0);
            String message = issue.getMessage().replace(" (in container '')", "");
            throw rule.mistakeWithin(key, offset(source, issue.getSourceLocation()), "in '" + key + "': " + message);
        } catch (CelEvaluationException e) {
            throw rule.mistake(key, "in '" + key + "': " + e.getMessage());
        }
    }
}
