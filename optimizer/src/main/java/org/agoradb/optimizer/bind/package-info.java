/**
 * Gives a query its meaning, by PostgreSQL's rules: looks up its names, settles its types, and builds the plan that
 * does exactly what it says. A {@code Binding} is the state of one statement, a {@code Scope} holds the names that one
 * query level can see, and a <em>source</em> is one of a scope's tables.
 */
@NullMarked
package org.agoradb.optimizer.bind;

import org.jspecify.annotations.NullMarked;
