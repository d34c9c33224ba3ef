/**
 * Definitions and statistics: who answers for them, and how the others learn them.
 *
 * <p>A schema belongs to the site that created it, its <em>authority</em>. A relation's <em>parties</em> are its
 * schema's authority and the holders of its fragments. Each keeps the definition in its {@code Holdings}, and a
 * <em>revision</em> changes it at all of them in one transaction. The {@code Catalog} that a statement is planned
 * against is only a cache of the sites' <em>listings</em>: an owner refuses a plan made for another version.
 *
 * <p>A <em>relocation</em> changes some fragments, or who holds them, at those holders alone. Whoever hears of two
 * arrangements of a range believes the one with the greater <em>epoch</em>. The rows travel first, as <em>arrivals</em>.
 */
@NullMarked
package org.agoradb.catalog;

import org.jspecify.annotations.NullMarked;
