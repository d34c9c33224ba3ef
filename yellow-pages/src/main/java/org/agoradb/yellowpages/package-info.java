/**
 * Who is in the federation, and what they hold. No site keeps the master list.
 *
 * <p>Each site writes a <i>listing</i> of its own: name, address, load, and a <i>beat</i> that it counts up. Sites
 * <i>gossip</i>, passing on all the listings that they have, and a site whose beat stops is down. An
 * <i>advertisement</i> names a fragment that a site holds; it is fetched from that site when someone browses.
 */
@NullMarked
package org.agoradb.yellowpages;

import org.jspecify.annotations.NullMarked;
