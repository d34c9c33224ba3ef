/** The names of things, each a type of its own so that none is mistaken for another. */
@NullMarked
package org.agoradb.core.id;

import org.jspecify.annotations.NullMarked;
