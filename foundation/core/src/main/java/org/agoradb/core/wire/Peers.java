package org.agoradb.core.wire;

import org.agoradb.core.id.SiteId;

import io.grpc.Channel;

/** The way to other sites, and to this one. */
public interface Peers {
    Channel channel(SiteId site);
}
