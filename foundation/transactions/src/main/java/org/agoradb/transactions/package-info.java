/**
 * Snapshots and the commit protocol: two-phase commit with presumed abort, and one phase for one site.
 *
 * <pre>
 * HOME                                        EACH PARTICIPANT
 * Transaction ── Step (more follows) ───────▶ Branch: writes versions that nobody sees yet
 *             ── Step (prepare) ────────────▶ checks keys, makes them durable, answers with its clock
 * Decisions: logs the greatest answer
 *             ── Outcome ───────────────────▶ stamps the versions with it, or removes them
 * Decisions ◀── "what became of it?" ──────── when the outcome is overdue, or a reader needs to know
 * </pre>
 *
 * <p>A <em>branch</em> is a transaction's part at one site. An <em>amendment</em> is a change to definitions that rides
 * in a branch. Writers never wait for each other: the second to touch a row or key gets a conflict.
 *
 * <p>{@code Transaction}, {@code Decisions} and {@code Participant} start no thread and read no time of their own. They
 * are given a clock, a {@code Transport} and a regular {@code tick}, so a test can drive them message by message.
 */
@NullMarked
package org.agoradb.transactions;

import org.jspecify.annotations.NullMarked;
