package org.agoradb.yellowpages;

import io.grpc.Channel;

/** The way to an address. */
public interface Dialer {

    Channel to(String address);

    Channel toSelf();

    /** Lets the next call try at once, where a channel that has failed would fail it until its back-off ends. */
    void redial(String address);

    /** Ends the calls to an address that has fallen silent. Later calls connect afresh. */
    void hangUp(String address);

    /** Lets go of an address that is no longer needed, once the calls to it have ended. */
    void release(String address);
}
