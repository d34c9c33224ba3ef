/**
 * Who may do what.
 *
 * <p>A <i>role</i> is a name to which <i>privileges</i> are granted, and a <i>user</i> is a role that can log in. A table
 * or view carries its own {@link org.agoradb.core.access.Access}, so whoever holds its rows holds its grants too. One
 * user's {@link org.agoradb.core.access.Rights} are judged against that, alike at the home site and at each holder.
 */
@NullMarked
package org.agoradb.core.access;

import org.jspecify.annotations.NullMarked;
