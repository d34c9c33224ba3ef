/** {@code agora load}: surveys every file, creates the table if need be, and sends the rows as one transaction. */
@NullMarked
package org.agoradb.cli.load;

import org.jspecify.annotations.NullMarked;
