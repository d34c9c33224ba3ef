/**
 * Who is in the federation, and what they offer, in three tiers.
 *
 * <pre>
 * backbone      Server ◀──replicas──▶ Server        all listings and advertisements; rules in a RuleIndex
 *                 ▲ renewals, searches   │ batches
 * every site    Subscriber ──▶ Clippings, Directory  what its rules select, and the sites that it deals with
 * its users     broker, catalog, SQL
 * </pre>
 *
 * <p>Each site writes a <i>listing</i> of its own: name, address, load, and a <i>beat</i> that it counts up each second.
 * Its <i>bulletin</i> holds its <i>advertisements</i>, which expire unless it <i>renews</i> them with a server. Its
 * <i>rules</i> select the advertisements of others that it keeps, its <i>clippings</i>.
 *
 * <p>In a <i>small</i> federation sites also <i>gossip</i> all listings, so each knows every other with no server. In a
 * <i>large</i> one a site knows its <i>acquaintances</i>: the servers, the sites of its clippings, and those that it has
 * lately called. Gossip then only asks whether one of them is up.
 */
@NullMarked
package org.agoradb.yellowpages;

import org.jspecify.annotations.NullMarked;
