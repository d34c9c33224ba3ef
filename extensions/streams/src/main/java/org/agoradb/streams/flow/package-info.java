/**
 * What the tasks of a Flink job do with events: Agora's own operators, so that a stream gives the answers that a table would.
 *
 * <pre>
 * host --&gt; stage 0 --&gt; stage 1 --&gt; ... --&gt; host
 *          one task     a task for each share of the keys
 * </pre>
 *
 * <p>A <i>flow</i> is a plan cut into <i>stages</i> before each operator that keeps <i>state</i>. A <i>station</i> is one task of one stage. All
 * stations move in <i>rounds</i>: each hears once from every station before it, and then speaks once to every one after it. So the state at the end of a
 * round is a consistent checkpoint, and nothing depends on which task is quicker. A round carries <i>cargo</i> for numbered <i>ports</i>, and
 * a <i>watermark</i>, before which no more events will come.
 *
 * <p>Within a station a row is the values in its columns' <i>cells</i>, and an operator is a {@code Runnable} that reads some cells, sets others and runs the next.
 */
@NullMarked
package org.agoradb.streams.flow;

import org.jspecify.annotations.NullMarked;
