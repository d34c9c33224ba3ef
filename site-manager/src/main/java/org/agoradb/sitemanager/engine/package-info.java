/**
 * The site's embedded DuckDB. The {@code Engine} owns its files, and a {@code Workspace} is one connection, whose
 * temporary tables go when it closes. Nothing in it is the truth: all of it can be made again from storage.
 */
@NullMarked
package org.agoradb.sitemanager.engine;

import org.jspecify.annotations.NullMarked;
