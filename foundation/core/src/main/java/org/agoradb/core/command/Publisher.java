package org.agoradb.core.command;

import com.google.protobuf.ByteString;
import org.agoradb.core.plan.Routine;

/** Keeps the modules of the functions that are created at this site, which the catalog knows only by their digests. */
public interface Publisher {
    /** The routine with what its module needs. Throws unless the module can do all that the routine says. */
    Routine examined(Routine routine, ByteString module);

    /** From now on, and after a restart, the sites that the routine trusts can have the module. */
    void publish(Routine routine, ByteString module);

    /** Any routine's module, from wherever it is. Throws if this site cannot have it. */
    ByteString module(Routine routine);
}
