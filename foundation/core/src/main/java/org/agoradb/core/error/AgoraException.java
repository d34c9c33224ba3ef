package org.agoradb.core.error;

/** A failure that can be shown to a user as it is: a SQLSTATE, what happened, and perhaps where and what to do. */
public final class AgoraException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String sqlState;
    private final String hint;
    private final int line;
    private final int column;

    /** For failures that arrive from elsewhere; new ones come from {@link Problem}. */
    public AgoraException(String sqlState, String message, String hint, int line, int column) {
        super(message);
        this.sqlState = sqlState;
        this.hint = hint;
        this.line = line;
        this.column = column;
    }

    /** The failure itself when it is Agora's, perhaps wrapped. Anything else is a bug, unless memory ran out. */
    public static AgoraException of(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof AgoraException known) {
                return known;
            } else if (cause instanceof OutOfMemoryError) {
                return outOfMemory("the site has no room left for the statement's values")
                        .causedBy(failure);
            }
        }
        return Problem.INTERNAL.with(failure).causedBy(failure);
    }

    public static AgoraException outOfMemory(String what) {
        return Problem.OUT_OF_MEMORY.with(what).hint("Ask for less at a time, or raise 'memory' in site.toml.");
    }

    public AgoraException hint(String advice) {
        return copy(advice, line, column);
    }

    /** Places the failure in the statement, unless it already has a place. */
    public AgoraException at(int atLine, int atColumn) {
        return line > 0 ? this : copy(hint, atLine, atColumn);
    }

    public AgoraException causedBy(Throwable cause) {
        initCause(cause);
        return this;
    }

    /** Whether this has the problem's SQLSTATE. */
    public boolean is(Problem problem) {
        return sqlState.equals(problem.sqlState());
    }

    public String sqlState() {
        return sqlState;
    }

    /** Empty when there is none. */
    public String hint() {
        return hint;
    }

    /** Counted from 1; 0 when unknown. */
    public int line() {
        return line;
    }

    public int column() {
        return column;
    }

    /** Only a bug's whereabouts are of use, and every query makes several of these to end what is left of it. */
    @Override
    public synchronized Throwable fillInStackTrace() {
        return this;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }

    private AgoraException copy(String advice, int atLine, int atColumn) {
        AgoraException copy = new AgoraException(sqlState, getMessage(), advice, atLine, atColumn);
        Throwable cause = getCause();
        return cause == null ? copy : copy.causedBy(cause);
    }

    /** For a wait that was interrupted. It marks the thread as interrupted again. */
    public static AgoraException interrupted() {
        Thread.currentThread().interrupt();
        return Problem.CANCELLED.with("an interrupt");
    }
}
