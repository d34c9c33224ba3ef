/** What runs in a site's Flink process, or on a Flink cluster. It is the only code that knows Flink, and no site loads it. */
@NullMarked
package org.agoradb.flink;

import org.jspecify.annotations.NullMarked;
