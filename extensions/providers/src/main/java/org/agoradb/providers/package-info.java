/**
 * The sources that a site's owner has attached in {@code site.toml}. Each kind is a package with a
 * {@link org.agoradb.sitemanager.source.Source} and the config that opens it.
 */
@NullMarked
package org.agoradb.providers;

import org.jspecify.annotations.NullMarked;
