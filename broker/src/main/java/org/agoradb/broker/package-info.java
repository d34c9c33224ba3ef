/**
 * Gathers bids. The <i>candidates</i> for a query are the holders of its fragments, its home site, and a few others.
 * In one <i>round</i>, each gets a single request for all the tasks that it may bid on, and answers with a quote for
 * each. For a <i>purchase order</i> nobody is asked: the round is guessed from the <i>price book</i> and the yellow
 * pages. An order by key goes over a standing <i>line</i>. A site's <i>reputation</i> says how late it has been.
 */
@NullMarked
package org.agoradb.broker;

import org.jspecify.annotations.NullMarked;
