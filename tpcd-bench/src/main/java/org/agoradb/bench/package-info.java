/**
 * TPC-H, the successor of the TPC-D that Mariposa was measured on, and the benchmarks of speed. Each sets Agora beside
 * other <i>engines</i> in one run, and checks the answers: the <i>reference</i> is one DuckDB in this process with all
 * the rows, and a <i>peer</i> is any database with a JDBC URL. Everything here reaches Agora through JDBC, as an
 * application would.
 */
@NullMarked
package org.agoradb.bench;

import org.jspecify.annotations.NullMarked;
