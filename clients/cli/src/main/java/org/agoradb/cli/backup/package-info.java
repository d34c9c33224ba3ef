/**
 * Backups, made and loaded by a client through plain SQL. An <i>archive</i> is a folder: each table's rows in Parquet
 * <i>parts</i>, a <i>manifest</i> of the definitions, and the checksums of all those, which are written last.
 */
@NullMarked
package org.agoradb.cli.backup;

import org.jspecify.annotations.NullMarked;
