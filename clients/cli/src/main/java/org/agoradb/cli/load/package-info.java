/**
 * {@code agora load}. Each file becomes a <em>source</em> of rows, whose <em>fields</em> are text. A source is read twice.
 * The <em>survey</em> learns how it writes dates and numbers, and what types a new table needs. Then each field is
 * converted by the casts that a site uses, here, where its line is known, and the rows go in as one transaction.
 */
@NullMarked
package org.agoradb.cli.load;

import org.jspecify.annotations.NullMarked;
