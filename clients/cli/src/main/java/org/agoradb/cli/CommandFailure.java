package org.agoradb.cli;

/** Ends a command with one line that says why. */
final class CommandFailure extends RuntimeException {
    CommandFailure(String message) {
        super(message);
    }
}
