package org.agoradb.optimizer.grammar;

import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWithItem;

/** The productions in which PostgreSQL's SQL differs from Calcite's. Each reads on from the grammar's next token. */
public interface Dialect {
    SqlNode expression();

    /** What follows the word {@code SELECT}. */
    SqlNode select();

    /** The query with any {@code ORDER BY}, {@code LIMIT}, {@code OFFSET} and {@code FETCH} that follow it. */
    SqlNode ordered(SqlNode query);

    SqlWithItem withItem(SqlLiteral recursive);
}
