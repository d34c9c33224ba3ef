package org.agoradb.core.id;

/** A table, view or index by schema and name. */
public record QualifiedName(String schema, String name) {
    /** As SQL must spell it. */
    public String quoted() {
        return Words.quoted(schema) + "." + Words.quoted(name);
    }

    @Override
    public String toString() {
        return schema + "." + name;
    }
}
