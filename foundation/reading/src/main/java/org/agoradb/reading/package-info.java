/**
 * Files as people save them. Each file becomes a <em>source</em> of rows, whose <em>fields</em> are text. A source is read
 * twice. The <em>survey</em> learns how it writes dates and numbers, and what types a new table needs. Then a
 * <em>mapping</em> converts each field by the casts that a site uses, here, where its line is known.
 */
@NullMarked
package org.agoradb.reading;

import org.jspecify.annotations.NullMarked;
