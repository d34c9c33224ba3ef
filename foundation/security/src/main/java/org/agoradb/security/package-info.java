/**
 * Users, and what a site lets users and other sites do.
 *
 * <pre>
 * client ── Logins ──▶ HOME ── Warrants ──▶ contractor ──▶ GuardedMarket ─┐
 *                        └───── every other call ────────▶ Checkpoint ────┴─ Inspector ─ grants, trust, Leases
 * </pre>
 *
 * <p>The <i>roster</i> lists the federation's roles and expelled sites. Its <i>keepers</i> change it, and every site has a
 * replica. A federation with no role is <i>open</i>: whoever gets in may do anything. A <i>warrant</i> is a home site's
 * signature on a request or an award. A <i>lease</i> is an owner's word that a copy's grants are still right.
 */
@NullMarked
package org.agoradb.security;

import org.jspecify.annotations.NullMarked;
