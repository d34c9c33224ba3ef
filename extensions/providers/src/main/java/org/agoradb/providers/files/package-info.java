/**
 * A folder of CSV, JSON and Parquet files as tables. A table is a file or a subfolder, and its <em>parts</em> are its files
 * as they are at one moment. Each part is surveyed once, as the loader would, and read again for every query.
 */
@NullMarked
package org.agoradb.providers.files;

import org.jspecify.annotations.NullMarked;
