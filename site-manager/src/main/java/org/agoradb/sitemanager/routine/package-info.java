/**
 * How a task calls users' functions. It takes a {@code Hire} of each from the site's {@code Sandboxes}, and DuckDB calls
 * back into a {@code Guest} of that hire, a vector of rows at a time.
 */
@NullMarked
package org.agoradb.sitemanager.routine;

import org.jspecify.annotations.NullMarked;
