package org.agoradb.daemon;

import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.daemon.identity.Tls;
import org.agoradb.security.Safeguards;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code site.toml} as it was when it last made sense. Its security, trust, limits and TLS follow the file. */
final class LiveConfig implements Supplier<SiteConfig> {
    /** How often {@link #reread} should be called. */
    static final Duration POLL = Duration.ofSeconds(1);

    private static final Logger LOG = LoggerFactory.getLogger(LiveConfig.class);

    private final SiteFolder folder;
    private volatile SiteConfig current;
    private String complaint = "";

    LiveConfig(SiteFolder folder, SiteConfig first) {
        this.folder = folder;
        this.current = first;
    }

    @Override
    public SiteConfig get() {
        return current;
    }

    Safeguards safeguards() {
        return current.safeguards();
    }

    /** Only for a site that started with TLS. */
    Tls tls() {
        return Objects.requireNonNull(current.tls());
    }

    /** {@code trial} sees the new TLS files first, and may refuse them by throwing. */
    void reread(Consumer<Tls> trial) {
        try {
            SiteConfig next = folder.config();
            if ((next.tls() == null) != (current.tls() == null)) {
                throw Problem.BAD_CONFIG.with(folder.configFile(), "adding or removing [tls] takes a restart");
            }
            Optional.ofNullable(next.tls()).ifPresent(trial);
            current = next;
            complaint = "";
        } catch (AgoraException e) {
            if (!complaint.equals(e.getMessage())) {
                complaint = e.getMessage();
                LOG.warn("The earlier config stays in force: {}", complaint);
            }
        }
    }
}
