/** What ties one query's lines together in the logs of all the sites that worked on it. */
@NullMarked
package org.agoradb.core.log;

import org.jspecify.annotations.NullMarked;
