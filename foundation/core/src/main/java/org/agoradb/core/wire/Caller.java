package org.agoradb.core.wire;

import io.grpc.Context;
import java.util.Optional;
import org.agoradb.core.id.SiteId;

/** The site whose call is being served: by its certificate or, without TLS, by its own word. */
public final class Caller {
    private static final Context.Key<SiteId> SITE = Context.key("calling site");

    private static final Context.Key<SiteId> CERTIFIED = Context.key("certified site");

    private Caller() {}

    /** Empty for a site without TLS, of a release that does not give its name. */
    public static Optional<SiteId> site() {
        return Optional.ofNullable(SITE.get());
    }

    /** Empty without TLS. */
    public static Optional<SiteId> certified() {
        return Optional.ofNullable(CERTIFIED.get());
    }

    public static Context claiming(SiteId site) {
        return Context.current().withValue(SITE, site);
    }

    public static Context proving(SiteId site) {
        return claiming(site).withValue(CERTIFIED, site);
    }
}
