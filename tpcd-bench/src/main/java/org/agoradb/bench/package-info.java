/**
 * TPC-H, the successor of the TPC-D that Mariposa was measured on: its tables, its 22 queries, and a benchmark that
 * checks and times them beside a <i>reference</i>, one DuckDB process with all the rows. Everything here reaches Agora
 * through JDBC, as an application would.
 */
@NullMarked
package org.agoradb.bench;

import org.jspecify.annotations.NullMarked;
