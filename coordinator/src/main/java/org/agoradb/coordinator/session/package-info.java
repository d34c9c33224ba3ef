/**
 * Clients and their statements. A <i>session</i> holds one client's settings and open transaction. It plans each
 * statement and carries it out, which gives a <i>result</i>: a count, or rows that stream to the client.
 */
@NullMarked
package org.agoradb.coordinator.session;

import org.jspecify.annotations.NullMarked;
