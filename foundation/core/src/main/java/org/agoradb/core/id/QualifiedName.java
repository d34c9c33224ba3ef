package org.agoradb.core.id;

/** A table, view or index by schema and name. */
public record QualifiedName(String schema, String name) {
    @Override
    public String toString() {
        return schema + "." + name;
    }
}
