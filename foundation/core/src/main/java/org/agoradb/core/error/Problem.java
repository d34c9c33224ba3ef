package org.agoradb.core.error;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Every error that Agora reports, with PostgreSQL's SQLSTATE where it has one. */
public enum Problem {
    // Statements.
    NOT_SUPPORTED("0A000", "%s is not supported"),
    SYNTAX("42601", "%s"),
    NO_SUCH_SCHEMA("3F000", "schema \"%s\" does not exist"),
    NO_SUCH_TABLE("42P01", "relation \"%s\" does not exist"),
    NO_SUCH_SOURCE("42P01", "missing FROM-clause entry for table \"%s\""),
    NO_SUCH_COLUMN("42703", "column \"%s\" does not exist"),
    NO_SUCH_FUNCTION("42883", "function %s does not exist"),
    NO_SUCH_OPERATOR("42883", "operator does not exist: %s"),
    NO_SUCH_OBJECT("42704", "%s \"%s\" does not exist"),
    NO_SUCH_PARAMETER("42P02", "parameter %s has no value"),
    AMBIGUOUS_COLUMN("42702", "column reference \"%s\" is ambiguous"),
    DUPLICATE_ALIAS("42712", "table name \"%s\" specified more than once"),
    DUPLICATE_COLUMN("42701", "column \"%s\" specified more than once"),
    DUPLICATE_SCHEMA("42P06", "schema \"%s\" already exists"),
    DUPLICATE_TABLE("42P07", "relation \"%s\" already exists"),
    DUPLICATE_OBJECT("42710", "%s \"%s\" already exists"),
    DUPLICATE_FUNCTION("42723", "function \"%s\" already exists"),
    GROUPING("42803", "%s"),
    WINDOWING("42P20", "%s"),
    BAD_RECURSION("42P19", "%s"),
    BAD_COLUMN_REFERENCE("42P10", "%s"),
    BAD_DEFINITION("42P16", "%s"),
    WRONG_OBJECT_TYPE("42809", "\"%s\" is not %s"),
    TYPE_MISMATCH("42804", "%s"),
    CANNOT_CAST("42846", "cannot cast type %s to %s"),
    GENERATED_ALWAYS("428C9", "column \"%s\" is an identity column defined as GENERATED ALWAYS"),
    DEPENDENT_OBJECTS("2BP01", "cannot drop %s because %s depends on it"),
    PAST_LIMIT("54000", "%s"),

    // Values.
    TOO_MANY_ROWS("21000", "more than one row returned by a subquery used as an expression"),
    TEXT_TOO_LONG("22001", "value too long for type %s"),
    OUT_OF_RANGE("22003", "%s out of range"),
    BAD_DATETIME("22007", "invalid input syntax for type %s: \"%s\""),
    DATETIME_OUT_OF_RANGE("22008", "date/time value out of range: \"%s\""),
    BAD_SUBSTRING("22011", "negative substring length not allowed"),
    BAD_PATTERN("2201B", "invalid pattern: %s"),
    BAD_LOGARITHM("2201E", "%s"),
    BAD_POWER("2201F", "%s"),
    BAD_ROW_COUNT("2201W", "%s must not be negative"),
    DIVISION_BY_ZERO("22012", "division by zero"),
    BAD_CHARACTER("22021", "text cannot hold %s"),
    BAD_ARGUMENT("22023", "%s"),
    BAD_TEXT("22P02", "invalid input syntax for type %s: \"%s\""),
    BAD_FILE("22P04", "%s"),

    // Users' functions.
    BAD_FUNCTION("42P13", "function %s cannot be defined so: %s"),
    FUNCTION_FAILED("38000", "function %s failed: %s"),
    BAD_RESULT("39000", "function %s returned %s"),
    NO_CODE("58P01", "the module of function %s cannot be had: %s"),

    // Writes.
    NULL_VIOLATION("23502", "null value in column \"%s\" of relation \"%s\" violates not-null constraint"),
    DUPLICATE_KEY("23505", "duplicate key value violates unique constraint \"%s\": %s"),
    CHECK_VIOLATION("23514", "row for relation \"%s\" violates check constraint \"%s\""),
    WRITE_CONFLICT("40001", "could not serialize access: %s"),
    OUTCOME_UNKNOWN("08007", "the outcome of the commit is unknown: %s"),

    // Transactions.
    ROW_CHANGED_TWICE("21000", "the statement would change one row of \"%s\" twice"),
    NOT_IN_TRANSACTION("25001", "%s cannot run inside a transaction"),
    TRANSACTION_FAILED("25P02", "current transaction is aborted, commands ignored until end of transaction block"),
    TRANSACTION_LOST("40000", "the transaction was rolled back: %s"),
    STALE("40A01", "the definition of \"%s\" changed while the statement ran"),
    IN_DOUBT("55P03", "rows are held by a commit in doubt until site %s is back"),
    WILD_CLOCK("55000", "one site's clock reads %s while another's reads %s"),
    CANNOT_SETTLE("55000", "transaction %s cannot be settled by hand: %s"),
    SNAPSHOT_TOO_OLD("72000", "snapshot too old: the row versions that it needs are no longer kept"),

    // Storage.
    DATA_FOLDER_IN_USE("55006", "data folder %s is in use by another site"),
    DATA_FOLDER_UNUSABLE("58030", "data folder %s cannot be used: %s"),
    DISK_FULL("53100", "the disk that holds the site's data is nearly full"),
    STORAGE_FAILED("58030", "storage failed: %s"),
    IMAGE_DAMAGED("XX001", "a columnar image is damaged: %s"),
    IMAGE_REBUILT("40A01", "a damaged columnar image was replaced while the statement ran"),
    SHUTTING_DOWN("57P01", "the site is shutting down"),

    // The market.
    OVER_BUDGET("53A01", "no plan fits the budget '%s': %s"),
    FIRST_ROW_TOO_LATE("53A01", "no plan%s gives its first row within %s: the soonest takes %.1f ms"),
    INCOMPLETE("01A01", "the answer leaves out %s of the %s fragments of %s that the query reads: %s"),
    NO_TAKER("53A02", "no site will take %s"),
    OUT_OF_CREDIT("53A03", "\"%s\" is out of credit at %s: the query costs %s, and %s is left"),
    ABORTED_BY_RULE("53A04", "the query was aborted by %s"),
    BID_EXPIRED("40A02", "the bid of %s for task %s has expired"),

    // Fragments.
    NO_SUCH_FRAGMENT("42704", "table \"%s\" has no fragment %s"),
    NO_SUCH_COPY("42704", "site %s has no copy of fragment %s of \"%s\""),
    CANNOT_RESHAPE("55000", "%s"),
    RESTRICTED("42501", "table \"%s\" is restricted to %s, which leaves out %s"),

    // Attached sources.
    FOREIGN("0A000", "\"%s\" is a foreign table of source %s, and cannot be %s"),
    NO_ARGUMENT("22023", "\"%s\" needs a value for its column \"%s\""),
    SOURCE_DOWN("08006", "source %s cannot be reached: %s"),
    SOURCE_FAILED("HV000", "source %s failed: %s"),
    SOURCE_CHANGED("HV021", "source %s has changed since \"%s\" was imported: %s"),
    SOURCE_MISFIT("HV024", "source %s has a value that Agora cannot hold: %s"),

    // Streams.
    NOT_A_TABLE("0A000", "\"%s\" is a %s, and cannot be %s"),
    NOT_CONTINUOUS("0A000", "%s is not supported in a query that does not end"),
    USED_CONTINUOUSLY("2BP01", "cannot change %s because continuous query %s depends on it"),
    LATE_EVENTS("01A03", "the result leaves out %s that came too late"),
    EVENTS_GONE("72000", "stream \"%s\" no longer has %s"),
    FLINK_FAILED("58000", "Flink failed: %s"),

    // Users and sites' identities.
    DENIED("42501", "permission denied: %s"),
    BAD_ROLE("0LP01", "%s"),
    NOT_AUTHENTICATED("28000", "%s"),
    NO_PASSWORD("28000", "this site needs a password or a certificate"),
    WRONG_PASSWORD("28P01", "password authentication failed for user \"%s\""),

    // Sessions.
    INVALID_SETTING("22023", "invalid value for setting \"%s\": %s"),
    NO_SESSION("08003", "the session has ended"),
    NOT_SERVING("57P03", "the site is %s"),
    TOO_BUSY("53300", "too many %s"),

    // A site's folder, and its place in the federation.
    BAD_CONFIG("F0000", "%s: %s"),
    CANNOT_START("58000", "%s"),
    CANNOT_BACK_UP("55000", "cannot back up: %s"),
    CANNOT_RESTORE("55000", "cannot restore: %s"),
    NOT_A_MEMBER("08004", "%s"),

    // Sites.
    UNREACHABLE("08006", "site %s cannot be reached: %s"),
    MALFORMED_MESSAGE("08P01", "malformed message: %s"),
    OUT_OF_MEMORY("53200", "out of memory: %s"),
    CANCELLED("57014", "canceling statement due to %s"),
    INTERNAL("XX000", "internal error, which is a bug in Agora: %s");

    private final String sqlState;
    private final String template;

    Problem(String sqlState, String template) {
        this.sqlState = sqlState;
        this.template = template;
    }

    public String sqlState() {
        return sqlState;
    }

    public AgoraException with(@Nullable Object... details) {
        AgoraException failure = new AgoraException(sqlState, String.format(Locale.ROOT, template, details), "", 0, 0);
        if (this == INTERNAL) {
            failure.setStackTrace(Thread.currentThread().getStackTrace());
        }
        return failure;
    }
}
