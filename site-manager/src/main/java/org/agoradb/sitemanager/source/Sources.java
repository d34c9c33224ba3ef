package org.agoradb.sitemanager.source;

import org.agoradb.core.schema.TableDefinition;

/** The sources that a site has attached. */
public interface Sources {
    /** That of a foreign table or a stream. Throws if it is not attached, or if the owner has not allowed it in this way. */
    Source of(TableDefinition table);
}
