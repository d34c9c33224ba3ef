package org.agoradb.security;

import com.google.protobuf.ByteString;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.Warrant;

/** This site's key, and the authorities by which it knows the keys of others. */
public interface Notary {
    Warrant sign(ByteString terms);

    /** Throws unless the signature is right, and is that of the site. */
    void verify(Warrant warrant, SiteId signer);
}
