package org.agoradb.providers.functions;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.wire.Caller;
import org.agoradb.core.wire.Peers;
import org.agoradb.core.wire.RoutineCodec;
import org.agoradb.core.wire.Unary;
import org.agoradb.proto.ReleasingGrpc;
import org.agoradb.proto.RoutineSpec;
import org.agoradb.proto.SignedCode;
import org.agoradb.security.Notary;
import org.agoradb.transactions.Answers;

/** Brings modules to this site's shelf, and releases them to the sites that their publishers trust. */
public final class Courier extends ReleasingGrpc.ReleasingImplBase {
    private static final Duration DEADLINE = Duration.ofSeconds(10);
    private static final int MOST_ASKED = 16;

    private final SiteId self;
    private final Shelf shelf;
    private final Optional<? extends Notary> notary;
    private final Peers peers;
    private final Supplier<List<SiteId>> sitesUp;

    /** There is no {@code notary} without TLS. */
    public Courier(
            SiteId self, Shelf shelf, Optional<? extends Notary> notary, Peers peers, Supplier<List<SiteId>> sitesUp) {
        this.self = self;
        this.shelf = shelf;
        this.notary = notary;
        this.peers = peers;
        this.sitesUp = sitesUp;
    }

    @Override
    public void release(RoutineSpec request, StreamObserver<SignedCode> answer) {
        Optional<SiteId> caller = Caller.site();
        Unary.reply(answer, () -> CompletableFuture.completedFuture(released(RoutineCodec.decode(request), caller)));
    }

    /** A routine whose list of trusted sites was tampered with is on no shelf. */
    private SignedCode released(Routine routine, Optional<SiteId> caller) {
        if (!caller.map(routine.licence()::trusts)
                .orElse(routine.licence().trusted().isEmpty())) {
            throw Problem.DENIED.with(
                    routine.licence().publisher() + " does not trust the caller with function " + routine.name());
        }
        SignedCode code =
                shelf.get(routine).orElseThrow(() -> Problem.NO_CODE.with(routine.name(), self + " does not have it"));
        return notary.filter(own -> routine.licence().publisher().equals(self))
                .map(own -> code.toBuilder().setSeal(own.sign(terms(routine))).build())
                .orElse(code);
    }

    /** From the shelf, or else from the publisher, or else from any site that has it. {@code check} may stop the wait. */
    ByteString module(Routine routine, Runnable check) {
        return shelf.get(routine).orElseGet(() -> fetched(routine, check)).getModule();
    }

    /** Throws unless the shelf has the routine, or can get it: a module's digest alone proves nothing of its terms. */
    void require(Routine routine, Runnable check) {
        if (!shelf.has(routine)) {
            fetched(routine, check);
        }
    }

    @CanIgnoreReturnValue
    private SignedCode fetched(Routine routine, Runnable check) {
        List<SiteId> sources = Stream.concat(Stream.of(routine.licence().publisher()), sitesUp.get().stream())
                .distinct()
                .filter(site -> !site.equals(self) && routine.licence().trusts(site))
                .limit(MOST_ASKED)
                .toList();
        List<String> reasons = new ArrayList<>();
        for (SiteId site : sources) {
            try {
                SignedCode code = Answers.await(
                        Answers.from(
                                site,
                                answer -> ReleasingGrpc.newStub(peers.channel(site))
                                        .withDeadlineAfter(DEADLINE)
                                        .release(RoutineCodec.encode(routine), answer)),
                        check);
                verify(routine, code);
                shelf.put(routine, code);
                return code;
            } catch (AgoraException e) {
                check.run();
                reasons.add(e.getMessage());
            }
        }
        throw Problem.NO_CODE.with(routine.name(), Iterables.getFirst(reasons, "no other site may have it"));
    }

    private void verify(Routine routine, SignedCode code) {
        if (!Routine.Code.digestOf(code.getModule()).equals(routine.code().digest())) {
            throw Problem.DENIED.with("the module that came has another digest");
        }
        notary.ifPresent(known -> {
            if (!code.getSeal().getTerms().equals(terms(routine))) {
                throw Problem.DENIED.with("the module came without a signature for this function");
            }
            known.verify(code.getSeal(), routine.licence().publisher());
        });
    }

    private static ByteString terms(Routine routine) {
        return ByteString.copyFromUtf8("function " + routine.hash());
    }
}
