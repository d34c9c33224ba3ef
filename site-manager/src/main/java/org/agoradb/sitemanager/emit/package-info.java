/**
 * Turns a task's plan into DuckDB's SQL, and DuckDB's errors into Agora's. A function becomes DuckDB's own only where
 * that gives PostgreSQL's answer; any other goes over the <em>bridge</em>, a single DuckDB function that calls back
 * into Java. Columns are named by id, so that no name that a user chose reaches DuckDB.
 */
@NullMarked
package org.agoradb.sitemanager.emit;

import org.jspecify.annotations.NullMarked;
