/**
 * Certificates: how a site gets and renews its own, and what it makes of those that it is shown.
 *
 * <p>A certificate's common name is that of a site or a user. The site's own <i>authorities</i> vouch for any name, and
 * a <i>partner</i> only for the sites listed with it. The <i>issuer</i> is the site that has an authority's key; it gives
 * a certificate to whoever brings an <i>invitation</i>.
 */
@NullMarked
package org.agoradb.daemon.identity;

import org.jspecify.annotations.NullMarked;
