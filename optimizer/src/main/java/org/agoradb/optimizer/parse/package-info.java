/**
 * Reads SQL text into syntax. Calcite's lexer and grammar read the outline of a query, and hand over to the parsers
 * here wherever PostgreSQL's dialect differs: operator precedence, joins, types, and every statement but a query. Both
 * advance over the same {@code Tokens}. This is the only code that knows Calcite.
 */
@NullMarked
package org.agoradb.optimizer.parse;

import org.jspecify.annotations.NullMarked;
