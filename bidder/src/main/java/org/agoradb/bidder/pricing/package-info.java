/**
 * A site's prices, as its owner wrote them in {@code pricing.toml}. <i>Rates</i> turn the resources that a <i>job</i>
 * needs into credits. Each matching <i>rule</i> then adjusts that price or refuses the job, and the best <i>offer</i>
 * that is open to the buyer lowers it. The <i>counter</i> quotes these prices and notes what came of them, so that a
 * <i>replay</i> can show what another policy would have won.
 */
@NullMarked
package org.agoradb.bidder.pricing;

import org.jspecify.annotations.NullMarked;
