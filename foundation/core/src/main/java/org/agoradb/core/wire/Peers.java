package org.agoradb.core.wire;

import io.grpc.Channel;
import org.agoradb.core.id.SiteId;

/** The way to other sites, and to this one. */
public interface Peers {
    Channel channel(SiteId site);
}
