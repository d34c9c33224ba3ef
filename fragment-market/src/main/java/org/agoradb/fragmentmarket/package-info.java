/**
 * Moves, copies, splits and coalesces fragments while they are read and written.
 *
 * <pre>
 * ANY SITE (Reshaper)            NEW HOLDER (Follower)           OWNER (Feeder)
 * fetch ───────────────────────▶ follows, round after round ───▶ its versions, then the commits since
 * raise the fence ─────────────────────────────────────────────▶ lets its writers finish, tells the time
 * fetch up to the fence ───────▶ one last round ───────────────▶
 * commit ──────────────────────▶ holds it, under a new epoch     keeps a forwarding pointer
 * </pre>
 *
 * <p>Every change is one <em>relocation</em>, which {@code Rearrangement} works out and the commit protocol makes
 * atomic. Rows that travel ahead of it are an <em>arrival</em>, which a restart or a silence gives up. A lagging copy
 * is an arrival that goes on following.
 */
@NullMarked
package org.agoradb.fragmentmarket;

import org.jspecify.annotations.NullMarked;
