package org.agoradb.optimizer.syntax;

import java.util.function.Supplier;
import org.agoradb.core.error.AgoraException;

/** Where something stands in a statement, counted from 1. */
public record Place(int line, int column) {
    public AgoraException mark(AgoraException failure) {
        return failure.at(line, column);
    }

    /** Runs a step, and places here any failure that has no place yet. */
    public <T> T blame(Supplier<T> step) {
        try {
            return step.get();
        } catch (AgoraException e) {
            throw mark(e);
        }
    }
}
