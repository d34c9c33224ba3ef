/**
 * What a site keeps on disk, and the only code that knows Derby.
 *
 * <p>A fragment is a Derby table of row <em>versions</em>. A version carries an id that its table never reuses, the <em>stamp</em> of
 * the transaction that created it and of the one that deleted it, a byte <em>key</em> for each index, and its values.
 * The <em>write log</em> says which rows a stamp touched and when it committed. So a commit changes no version, and the
 * log, read in commit order, is the change feed.
 *
 * <p>Versions decide what is visible, so Derby is read without locks, and no Derby lock outlives one call.
 */
@NullMarked
package org.agoradb.storage;

import org.jspecify.annotations.NullMarked;
