/** What the optimizer makes of a statement, and the coordinator carries out. */
@NullMarked
package org.agoradb.core.command;

import org.jspecify.annotations.NullMarked;
