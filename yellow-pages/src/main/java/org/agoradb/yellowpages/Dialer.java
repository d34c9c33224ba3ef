package org.agoradb.yellowpages;

import io.grpc.Channel;

/** The way to an address. */
public interface Dialer {

    Channel to(String address);

    /** Lets the next call try at once, where a channel that has failed would fail it until its back-off ends. */
    void redial(String address);
}
