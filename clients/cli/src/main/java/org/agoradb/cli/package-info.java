/**
 * The {@code agora} command. Results go to standard output and everything else to standard error. The exit status is 0
 * when done, 1 on failure and 2 for wrong usage.
 */
@NullMarked
package org.agoradb.cli;

import org.jspecify.annotations.NullMarked;
