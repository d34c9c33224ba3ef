/** Plans as text for people, with the names that their columns had in the statement. */
@NullMarked
package org.agoradb.optimizer.explain;

import org.jspecify.annotations.NullMarked;
