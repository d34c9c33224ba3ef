/**
 * Users' functions in WebAssembly; the only code that knows Chicory.
 *
 * <p>A <i>routine</i> is what the catalog and plans know of a function. Its <i>module</i> lies in the {@code Shelf} of its
 * publisher, from which the {@code Courier} brings it to a site that is to run it. There it is compiled into a {@code
 * Program}, of which each task has its own {@code Sandbox}es for the length of an {@code Engagement}.
 */
@NullMarked
package org.agoradb.providers.functions;

import org.jspecify.annotations.NullMarked;
