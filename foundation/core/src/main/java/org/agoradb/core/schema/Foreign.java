package org.agoradb.core.schema;

import java.util.List;

/**
 * Where a foreign table's rows lie. It has one fragment, at the site that has attached the source, and cannot be written.
 *
 * @param source as that site's config names it
 * @param schema as the source names it, and likewise {@code table}
 * @param parameters the ids of the columns for which a reader must give values, as it must to a web service
 */
public record Foreign(String source, String schema, String table, List<Integer> parameters) {}
