/** Schema {@code agora}, which shows the federation as tables. */
@NullMarked
package org.agoradb.coordinator.system;

import org.jspecify.annotations.NullMarked;
