/** The steps from a bound plan to a query that sites can bid on, in their order. */
@NullMarked
package org.agoradb.optimizer.plan;

import org.jspecify.annotations.NullMarked;
