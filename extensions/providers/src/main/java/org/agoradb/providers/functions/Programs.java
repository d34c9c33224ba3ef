package org.agoradb.providers.functions;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.protobuf.ByteString;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.market.Durations;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.thread.Chores;
import org.agoradb.transactions.Answers;

/** Compiles modules, one at a time since a compilation cannot be stopped, and keeps those that are in use. */
final class Programs implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** About how many bytes of heap Chicory keeps for each byte of a module, and for a module of none. */
    private static final int SWELLING = 64;

    private static final int OVERHEAD = 64 << 10;

    private final ExecutorService compiler = Executors.newSingleThreadExecutor(Chores.named("function-compiler"));
    private final Cache<String, Program> byDigest;

    Programs(long mostBytes) {
        byDigest = Caffeine.newBuilder()
                .maximumWeight(mostBytes)
                .<String, Program>weigher((digest, program) -> OVERHEAD + program.size() * SWELLING)
                .executor(Runnable::run)
                .build();
    }

    /** {@code check} may stop the wait by throwing. */
    Program of(Routine routine, Supplier<ByteString> module, Runnable check) {
        String digest = routine.code().digest();
        Program known = byDigest.getIfPresent(digest);
        if (known != null) {
            return known;
        }
        ByteString bytes = module.get();
        CompletableFuture<Program> awaited =
                CompletableFuture.supplyAsync(() -> byDigest.get(digest, same -> compiled(routine, bytes)), compiler);
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        try {
            return Answers.await(awaited, () -> {
                check.run();
                if (System.nanoTime() - deadline > 0) {
                    throw Problem.PAST_LIMIT.with("the module of function " + routine.name()
                            + " was not compiled within " + Durations.format(PATIENCE));
                }
            });
        } finally {
            // If it is still in line, nobody wants it any more.
            awaited.cancel(false);
        }
    }

    private static Program compiled(Routine routine, ByteString module) {
        try {
            return new Program(module);
        } catch (AgoraException e) {
            throw e;
        } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError | OutOfMemoryError e) {
            throw Problem.BAD_FUNCTION
                    .with(
                            routine.name(),
                            "its module is refused: "
                                    + Objects.requireNonNullElse(e.getMessage(), "it is not valid WebAssembly"))
                    .causedBy(e);
        }
    }

    @Override
    public void close() {
        compiler.shutdownNow();
    }
}
