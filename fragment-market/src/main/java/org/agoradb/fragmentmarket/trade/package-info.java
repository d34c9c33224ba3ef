/**
 * Values fragments, and trades them with other sites.
 *
 * <p>A site's {@code History} holds its fading <em>demand</em> for each fragment. {@code Valuation} turns that into
 * offers and asking prices. Each round, {@code Purchases} buys what would pay for itself, and {@code Housekeeping} sheds
 * and reshapes what is held. Every decision is a <em>deal</em>, which travels with its relocation, so that each party's
 * {@code Settlements} hears of it just if it took effect. The part of the demand that a sale hands over is the
 * fragment's <em>goodwill</em>.
 */
@NullMarked
package org.agoradb.fragmentmarket.trade;

import org.jspecify.annotations.NullMarked;
