/** The catalogue of everything that can go wrong: each {@code Problem} pairs a SQLSTATE with its message. */
@NullMarked
package org.agoradb.core.error;

import org.jspecify.annotations.NullMarked;
