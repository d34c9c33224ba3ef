package org.agoradb.bidder;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.protobuf.ByteString;
import org.agoradb.core.plan.Task;
import org.agoradb.core.wire.TaskCodec;
import org.agoradb.proto.TaskSpec;

/** Decodes a task once for its bid, its award and its repeats, so that what is worked out about it is worked out once. */
final class KnownTasks {
    private static final int MOST_BYTES = 1 << 20;

    private final Cache<ByteString, Task> tasks = Caffeine.newBuilder()
            .maximumWeight(MOST_BYTES)
            .<ByteString, Task>weigher((spec, task) -> spec.size())
            .executor(Runnable::run)
            .build();

    Task decode(TaskSpec spec) {
        return tasks.get(spec.toByteString(), unknown -> TaskCodec.decode(spec));
    }
}
