/**
 * Streams as they are stored: a log of events at the stream's site, and a mirror of it at its standby.
 *
 * <p>A <i>log</i> is a run of <i>entries</i>, in <i>segment</i> files. An entry is readable as soon as it is in memory, and <i>acknowledged</i> once
 * it is on disk, at the standby too. Which events are late, and when the stream timed out, are decided once and stored with the events, so every reader
 * and every replay agree.
 *
 * <p>Of a stream's two holders one <i>leads</i>, for a <i>term</i>. A leader that is <i>bound</i> acknowledges nothing that its partner lacks. So a partner that
 * is <i>in step</i> may take over when the leader falls silent, and the old leader, which can then acknowledge nothing, is fenced.
 */
@NullMarked
package org.agoradb.streams.log;

import org.jspecify.annotations.NullMarked;
