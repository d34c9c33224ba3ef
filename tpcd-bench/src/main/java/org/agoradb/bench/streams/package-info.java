/** Streams beside bare Flink. The same <i>ticks</i> go down a <i>pipeline</i> of each, which either totals them by symbol and second or filters them by price. */
@NullMarked
package org.agoradb.bench.streams;

import org.jspecify.annotations.NullMarked;
