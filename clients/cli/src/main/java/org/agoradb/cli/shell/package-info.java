/**
 * {@code agora sql}. An <em>interpreter</em> runs statements and backslash commands, and prints to a <em>screen</em>. A
 * pipe's screen is plain. The <em>shell</em> adds a line editor, and a screen that shows progress, pages and can be
 * interrupted.
 */
@NullMarked
package org.agoradb.cli.shell;

import org.jspecify.annotations.NullMarked;
