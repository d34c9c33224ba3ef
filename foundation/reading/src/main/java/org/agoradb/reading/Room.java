package org.agoradb.reading;

import java.nio.file.Path;

/**
 * What a reading may use. Sizes are in bytes.
 *
 * @param folder beneath which files are copied
 * @param memory for reading Parquet. What delimited text takes follows from its longest record and its width.
 */
public record Room(Path folder, long memory, int longestRecord) {
    /** How much delimited text DuckDB holds at a time. */
    long stretch() {
        return 2L * longestRecord;
    }
}
