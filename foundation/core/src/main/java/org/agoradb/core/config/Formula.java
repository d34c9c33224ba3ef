package org.agoradb.core.config;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import dev.cel.bundle.Cel;
import dev.cel.bundle.CelBuilder;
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
import java.util.function.Supplier;

/** A CEL expression in a file, whose type was checked when the file was read. */
public final class Formula {
    /** The Java values are {@code String}, {@code Long}, {@code Double}, and lists of the first two. */
    public enum Kind {
        TEXT,
        WHOLE,
        NUMBER,
        TEXTS,
        WHOLES
    }

    /** The variables that some formulas may use. CEL is loaded only for the first that is compiled. */
    public static final class Vocabulary {
        private final Supplier<Cel> cel;

        public Vocabulary(Map<String, Kind> variables) {
            cel = Suppliers.memoize(() -> {
                CelBuilder builder = CelFactory.standardCelBuilder()
                        .setOptions(CelOptions.current()
                                .enableHeterogeneousNumericComparisons(true)
                                .comprehensionMaxIterations(10_000)
                                .build())
                        .setStandardMacros(CelStandardMacro.STANDARD_MACROS);
                variables.forEach((name, kind) -> builder.addVar(name, type(kind)));
                return builder.build();
            });
        }

        /** It is true if the key is absent. */
        public Formula condition(Section rule, String key) {
            return compile(
                    cel.get(), rule, key, rule.text(key).orElse("true"), Set.of(SimpleType.BOOL), "true or false");
        }

        /** The key may hold a plain number as well as an expression. */
        public Formula number(Section rule, String key) {
            String source = rule.value(key).orElse(1).toString();
            return compile(cel.get(), rule, key, source, Set.of(SimpleType.INT, SimpleType.DOUBLE), "a number");
        }
    }

    /** A formula has no value for some variables, as when it divides by zero. */
    public static final class Failure extends Exception {
        private static final long serialVersionUID = 1;

        private Failure(CelEvaluationException cause) {
            super(cause.getMessage(), cause);
        }
    }

    private final CelRuntime.Program program;

    private Formula(CelRuntime.Program program) {
        this.program = program;
    }

    public Object evaluate(Map<String, Object> variables) throws Failure {
        try {
            return program.eval(variables);
        } catch (CelEvaluationException e) {
            throw new Failure(e);
        }
    }

    private static CelType type(Kind kind) {
        return switch (kind) {
            case TEXT -> SimpleType.STRING;
            case WHOLE -> SimpleType.INT;
            case NUMBER -> SimpleType.DOUBLE;
            case TEXTS -> ListType.create(SimpleType.STRING);
            case WHOLES -> ListType.create(SimpleType.INT);
        };
    }

    /** An accented name that looks the same must match, however an editor or a client encoded it. */
    public static String composed(String text) {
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

    private static Formula compile(
            Cel cel, Section rule, String key, String source, Set<CelType> types, String expected) {
        try {
            CelAbstractSyntaxTree tree = cel.compile(composed(source)).getAst();
            if (!types.contains(tree.getResultType())) {
                throw rule.mistake(key, "'" + key + "' must give " + expected);
            }
            return new Formula(cel.createProgram(tree));
        } catch (CelValidationException e) {
            CelIssue issue = e.getErrors().get(0);
            String message = issue.getMessage().replace(" (in container '')", "");
            throw rule.mistakeWithin(key, offset(source, issue.getSourceLocation()), "in '" + key + "': " + message);
        } catch (CelEvaluationException e) {
            throw rule.mistake(key, "in '" + key + "': " + e.getMessage());
        }
    }
}
