package org.agoradb.core.access;

import java.util.List;

public enum Privilege {
    SELECT,
    INSERT,
    UPDATE,
    DELETE,
    USAGE,
    CREATE,
    EXECUTE;

    public static final List<Privilege> ON_COLUMNS = List.of(SELECT, INSERT, UPDATE);
    public static final List<Privilege> ON_TABLES = List.of(SELECT, INSERT, UPDATE, DELETE);
    public static final List<Privilege> ON_SCHEMAS = List.of(USAGE, CREATE);
}
