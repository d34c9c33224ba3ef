/**
 * What the catalog knows, as values: tables, their fragments and statistics, and views. Columns and indexes have ids
 * that outlive renames, and stored expressions and views refer to those ids, never to names.
 */
@NullMarked
package org.agoradb.core.schema;

import org.jspecify.annotations.NullMarked;
