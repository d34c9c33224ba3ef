/** What the files that a site's owner edits have in common: strict TOML, and mistakes reported by line. */
@NullMarked
package org.agoradb.core.config;

import org.jspecify.annotations.NullMarked;
