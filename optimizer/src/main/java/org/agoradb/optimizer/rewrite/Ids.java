package org.agoradb.optimizer.rewrite;

import org.agoradb.core.plan.Column;
import org.agoradb.core.type.SqlType;

/** Hands out one statement's columns and the names of its shared subplans. */
public final class Ids {
    private int last;

    public Column column(String name, SqlType type) {
        return new Column(++last, name, type);
    }

    public Column like(Column other) {
        return column(other.name(), other.type());
    }

    public int name() {
        return ++last;
    }

    /** Goes on from here, apart from this one. */
    public Ids fork() {
        Ids fork = new Ids();
        fork.last = last;
        return fork;
    }
}
