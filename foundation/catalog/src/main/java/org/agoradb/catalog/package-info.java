/**
 * Definitions and statistics: who answers for them, and how the others learn them.
 *
 * <p>A schema belongs to the site that created it, its <em>authority</em>. A relation's <em>parties</em> are its
 * schema's authority and the holders of its fragments. Each keeps the definition in its {@code Register}, and a
 * <em>revision</em> changes it at all of them in one transaction. The {@code Catalog} that a statement is planned
 * against is only a cache of the sites' <em>listings</em>: an owner refuses a plan made for another version.
 *
 * <p>A site can <em>take over</em> a schema whose authority is lost. That starts a new <em>term</em>, which voids the word of
 * every site that has yet to hear of it. What the new authority did not know of are <em>strays</em>, and it adopts them when
 * their sites return.
 *
 * <p>In a small federation the cache holds every site's whole listing. In a large one it holds the <em>topics</em> that this
 * site's statements have named, from the sites that the {@code Locator} finds for them.
 *
 * <p>A <em>relocation</em> changes some fragments, or who holds them, at those holders alone. Whoever hears of two
 * arrangements of a range believes the one with the greater <em>epoch</em>. The rows travel first, as <em>arrivals</em>.
 */
@NullMarked
package org.agoradb.catalog;

import org.jspecify.annotations.NullMarked;
