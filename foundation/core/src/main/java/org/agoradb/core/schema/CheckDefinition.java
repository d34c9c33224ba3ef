package org.agoradb.core.schema;

import org.agoradb.core.plan.Expression;

/** A condition that no row may make false. Its columns carry the table's column ids. */
public record CheckDefinition(String name, Expression condition) {}
