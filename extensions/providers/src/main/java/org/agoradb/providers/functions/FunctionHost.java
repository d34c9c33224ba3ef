package org.agoradb.providers.functions;

import com.google.protobuf.ByteString;
import java.util.Optional;
import java.util.function.Supplier;
import org.agoradb.core.command.Publisher;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.plan.Routine;
import org.agoradb.proto.SignedCode;
import org.agoradb.sitemanager.routine.Hire;
import org.agoradb.sitemanager.routine.Sandboxes;

/** Publishes this site's functions, and runs anyone's that its policy accepts. */
public final class FunctionHost implements Publisher, Sandboxes, AutoCloseable {

    private final SiteId self;
    private final Shelf shelf;
    private final Courier courier;
    private final Supplier<FunctionPolicy> policy;
    private final Arena arena;

    public FunctionHost(SiteId self, Shelf shelf, Courier courier, Supplier<FunctionPolicy> policy, long heap) {
        this.self = self;
        this.shelf = shelf;
        this.courier = courier;
        this.policy = policy;
        this.arena = new Arena(heap);
    }

    /** Why this site will not run a routine, if it will not. */
    public Optional<String> objection(Routine routine) {
        return policy.get().objection(routine, self);
    }

    @Override
    public Routine examined(Routine routine, ByteString module) {
        Program program = arena.compile(routine, module);
        Entries unused = new Entries(routine, program);
        return routine.needing(program.memory());
    }

    @Override
    public void publish(Routine routine, ByteString module) {
        shelf.put(routine, SignedCode.newBuilder().setModule(module).build());
    }

    @Override
    public ByteString module(Routine routine) {
        return courier.module(routine, () -> {});
    }

    /** The policy is asked again, as it may have changed since the bid. */
    @Override
    public Hire hire(Routine routine, Runnable check) {
        require(routine, check);
        return arena.hire(routine, () -> courier.module(routine, check), policy.get(), check);
    }

    /** For a function that is to run in another process of this site's, under the {@link #caps}. */
    public ByteString accepted(Routine routine, Runnable check) {
        require(routine, check);
        return courier.module(routine, check);
    }

    public FunctionPolicy caps() {
        return policy.get();
    }

    private void require(Routine routine, Runnable check) {
        objection(routine).ifPresent(reason -> {
            throw Problem.NO_TAKER.with("the function: " + self + " says that " + reason);
        });
        courier.require(routine, check);
    }

    @Override
    public void close() {
        arena.close();
    }
}
