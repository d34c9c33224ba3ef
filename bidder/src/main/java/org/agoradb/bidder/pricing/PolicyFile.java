package org.agoradb.bidder.pricing;

import java.nio.file.Path;
import org.agoradb.core.config.WatchedFile;

/** The policy in force. A missing file means default prices. */
public final class PolicyFile extends WatchedFile<Policy> {
    public PolicyFile(Path file) {
        super(file, "prices", Policy::parse);
    }

    /** Loads CEL, which takes long enough to delay the first rule that an owner writes. */
    public static void warmUp() {
        Policy.parse("", "[[rule]]\nmultiply = '1.0 + load'");
    }
}
