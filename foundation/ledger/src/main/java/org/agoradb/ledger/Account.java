package org.agoradb.ledger;

import java.util.Optional;
import org.agoradb.core.id.SiteId;

/** Whose credits: a site's or a user's. No site's name has a colon. */
public record Account(String name) {
    private static final String USER = "user:";

    public static Account of(SiteId site) {
        return new Account(site.name());
    }

    public static Account ofUser(String user) {
        return new Account(USER + user);
    }

    /** Empty for a site's. */
    public Optional<String> user() {
        return name.startsWith(USER) ? Optional.of(name.substring(USER.length())) : Optional.empty();
    }

    @Override
    public String toString() {
        return name;
    }
}
