/** Core's values to and from the messages of {@code proto}. */
@NullMarked
package org.agoradb.core.wire;

import org.jspecify.annotations.NullMarked;
