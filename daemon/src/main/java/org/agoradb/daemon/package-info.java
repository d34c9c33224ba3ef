/** A running site: its folder, its config, its network, and the wiring of the other modules. It decides nothing. */
@NullMarked
package org.agoradb.daemon;

import org.jspecify.annotations.NullMarked;
