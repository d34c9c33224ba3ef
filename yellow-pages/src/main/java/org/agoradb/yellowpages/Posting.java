package org.agoradb.yellowpages;

import java.time.Instant;
import java.util.Optional;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.Advertisement;

/**
 * An advertisement as a search finds it.
 *
 * @param expiresAt unless it is renewed; empty if no server answered, so that it comes from this site's own clippings
 * @param kept whether this site has it among its clippings
 */
public record Posting(SiteId site, Advertisement advertisement, Optional<Instant> expiresAt, boolean kept) {}
