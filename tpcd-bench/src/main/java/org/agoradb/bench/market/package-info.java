/** The parts of {@code agora bench market}. Each sets a mechanism of the economy beside a baseline, in one run. */
@NullMarked
package org.agoradb.bench.market;

import org.jspecify.annotations.NullMarked;
