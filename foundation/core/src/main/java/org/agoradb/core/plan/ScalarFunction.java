package org.agoradb.core.plan;

/**
 * The functions that a plan may call, with PostgreSQL's meaning. Names go on the wire and into stored definitions, so
 * none is ever renamed.
 */
public enum ScalarFunction {
    // Logic. AND and OR take any number of operands.
    AND("AND"),
    OR("OR"),
    NOT,
    IS_NULL,
    NOT_DISTINCT("IS NOT DISTINCT FROM"),
    EQUAL("="),
    NOT_EQUAL("<>"),
    LESS("<"),
    LESS_OR_EQUAL("<="),
    GREATER(">"),
    GREATER_OR_EQUAL(">="),
    /** The first operand among the others. */
    IN,
    /** Pairs of condition and result, then the result otherwise. */
    CASE,
    /** A subject that is computed once, pairs of value and result, then the result otherwise. */
    CASE_OF,
    COALESCE,
    GREATEST,
    LEAST,
    /** Raises the error whose SQLSTATE and message are its operands. */
    FAIL,
    /** The statement's parameter of this index. It is filled in before a plan leaves its home site. */
    PARAMETER,
    /** A user's function. The operands are the {@link Routine} and its arguments. */
    INVOKE,

    // Conversions to the call's type.
    CAST,
    /** As into a column: text that is too long is an error. */
    ASSIGN,

    // Arithmetic, on dates, times and intervals too.
    ADD("+"),
    SUBTRACT("-"),
    MULTIPLY("*"),
    DIVIDE("/"),
    MODULO("%"),
    NEGATE,
    BIT_AND("&"),
    BIT_OR("|"),
    BIT_XOR("#"),
    BIT_NOT,
    SHIFT_LEFT("<<"),
    SHIFT_RIGHT(">>"),
    ABS,
    SIGN,
    CEIL,
    FLOOR,
    ROUND,
    TRUNC,
    DIV,
    GCD,
    LCM,
    POWER,
    SQRT,
    CBRT,
    EXP,
    LN,
    LOG,
    PI,
    DEGREES,
    RADIANS,
    SIN,
    COS,
    TAN,
    COT,
    ASIN,
    ACOS,
    ATAN,
    ATAN2,
    SINH,
    COSH,
    TANH,
    WIDTH_BUCKET,
    RANDOM,
    GEN_RANDOM_UUID,

    // Text and bytes.
    APPEND("||"),
    CONCAT_WS,
    LENGTH,
    OCTET_LENGTH,
    LOWER,
    UPPER,
    INITCAP,
    SUBSTRING,
    LEFT,
    RIGHT,
    STRPOS,
    STARTS_WITH,
    BTRIM,
    LTRIM,
    RTRIM,
    LPAD,
    RPAD,
    REPEAT,
    REPLACE,
    TRANSLATE,
    REVERSE,
    SPLIT_PART,
    ASCII,
    CHR,
    TO_HEX,
    MD5,
    SHA256,
    ENCODE,
    DECODE,
    FORMAT,
    /** Text, pattern and escape character. */
    LIKE,
    ILIKE,
    /** Turns a {@code SIMILAR TO} pattern and its escape character into a regular expression. */
    SIMILAR_TO_REGEXP,
    REGEXP_LIKE,
    REGEXP_COUNT,
    REGEXP_SUBSTR,
    REGEXP_REPLACE,
    /** Text, search, language and synonyms. */
    TEXT_MATCH,
    SIMILARITY,
    STRICT_WORD_SIMILARITY,

    // Dates and times.
    /** The statement's time. The home site puts it in, so no task ever holds this call. */
    NOW,
    EXTRACT,
    DATE_TRUNC,
    DATE_BIN,
    AGE,
    TIMEZONE,
    MAKE_DATE,
    MAKE_TIME,
    MAKE_TIMESTAMP,
    JUSTIFY_DAYS,
    JUSTIFY_HOURS,
    TO_CHAR,
    TO_NUMBER,
    TO_TIMESTAMP;

    private final String symbol;

    ScalarFunction() {
        this("");
    }

    ScalarFunction(String symbol) {
        this.symbol = symbol;
    }

    /** What stands between its operands in SQL; empty when it is called by name. */
    public String symbol() {
        return symbol;
    }

    public boolean isComparison() {
        return compareTo(EQUAL) >= 0 && compareTo(GREATER_OR_EQUAL) <= 0;
    }

    /** Whether two calls with the same operands may differ. */
    public boolean isVolatile() {
        return this == RANDOM || this == GEN_RANDOM_UUID;
    }

    /** Whether a NULL in any operand makes the result NULL. */
    public boolean isStrict() {
        return switch (this) {
            case AND,
                    OR,
                    IS_NULL,
                    NOT_DISTINCT,
                    IN,
                    CASE,
                    CASE_OF,
                    COALESCE,
                    GREATEST,
                    LEAST,
                    FAIL,
                    INVOKE,
                    CONCAT_WS,
                    FORMAT -> false;
            default -> true;
        };
    }

    /** The comparison that gives the same answer with its operands swapped. */
    public ScalarFunction mirrored() {
        return switch (this) {
            case LESS -> GREATER;
            case LESS_OR_EQUAL -> GREATER_OR_EQUAL;
            case GREATER -> LESS;
            case GREATER_OR_EQUAL -> LESS_OR_EQUAL;
            default -> this;
        };
    }

    /** The comparison that gives the opposite answer. */
    public ScalarFunction negated() {
        return switch (this) {
            case EQUAL -> NOT_EQUAL;
            case NOT_EQUAL -> EQUAL;
            case LESS -> GREATER_OR_EQUAL;
            case LESS_OR_EQUAL -> GREATER;
            case GREATER -> LESS_OR_EQUAL;
            case GREATER_OR_EQUAL -> LESS;
            default -> throw new IllegalStateException(this + " is not a comparison");
        };
    }
}
