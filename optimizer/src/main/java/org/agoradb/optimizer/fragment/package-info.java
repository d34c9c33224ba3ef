/**
 * Cuts a plan into tasks.
 *
 * <p>Working up from the scans, each operator's rows are a <em>piece</em>: one part for each <em>slot</em> in which a
 * task would compute some of them. A slot is a holder of fragments, or is free to go to any bidder. A piece knows the
 * <em>layout</em> by which its rows are divided, and the columns that divide them. An operator runs on each part when
 * the rows that it must bring together are already in one; otherwise an <em>exchange</em> moves them, which ends the
 * tasks that produce them and starts a later stride.
 */
@NullMarked
package org.agoradb.optimizer.fragment;

import org.jspecify.annotations.NullMarked;
