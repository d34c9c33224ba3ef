/** What the modules' threads have in common: background chores, and waiting in line. */
@NullMarked
package org.agoradb.core.thread;

import org.jspecify.annotations.NullMarked;
