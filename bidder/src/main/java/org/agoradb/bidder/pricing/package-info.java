/**
 * A site's prices, as its owner wrote them in {@code pricing.toml}. <i>Rates</i> turn the resources that a <i>job</i>
 * needs into credits; then each matching <i>rule</i> multiplies that price or refuses the job.
 */
@NullMarked
package org.agoradb.bidder.pricing;

import org.jspecify.annotations.NullMarked;
