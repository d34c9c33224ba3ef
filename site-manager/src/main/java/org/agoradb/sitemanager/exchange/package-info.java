/**
 * Carries Arrow batches from the task that makes them to the task, or the home site, that takes them.
 *
 * <pre>
 * producer ─▶ Outlet ─▶ Sink ───── same site: by reference ─────────────▶ Inlet ─▶ consumer
 *                            └──── another site: parcels over gRPC ─────▶
 * </pre>
 *
 * <p>A <em>link</em> joins one producer to one consumer. The consumer pulls, so a consumer that stops reading holds its
 * producers back, and one that goes away releases them. A link ends with its row count: without that, it has failed.
 */
@NullMarked
package org.agoradb.sitemanager.exchange;

import org.jspecify.annotations.NullMarked;
