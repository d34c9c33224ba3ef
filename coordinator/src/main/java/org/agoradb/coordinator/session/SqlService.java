package org.agoradb.coordinator.session;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import io.grpc.BindableService;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.agoradb.core.config.Memory;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.wire.Outlet;
import org.agoradb.core.wire.UnparsedRows;
import org.agoradb.proto.Instruction;
import org.agoradb.proto.OpenSession;
import org.agoradb.proto.Outcome;
import org.agoradb.proto.Pulse;
import org.agoradb.proto.SessionOpened;
import org.agoradb.proto.SessionState;
import org.agoradb.proto.SqlGrpc;
import org.jspecify.annotations.Nullable;

/** The door through which clients come: it opens their sessions, and gives each statement a thread and a time limit. */
public final class SqlService extends SqlGrpc.SqlImplBase {
    private static final int MOST_SESSIONS = 1000;

    private final Home home;
    private final Executor statements;
    private final ScheduledExecutorService timer;
    private final Porter porter;
    private final long largestInstruction;
    private final IdleReaders idleReaders;
    private final BatchQueue batches;
    private final Map<String, Session> sessions = new ConcurrentHashMap<>();
    private final SetMultimap<String, StatementCall> openStatements =
            Multimaps.synchronizedSetMultimap(HashMultimap.create());
    private @Nullable String closedBecause = "starting";

    public SqlService(Home home, Executor statements, ScheduledExecutorService timer, Memory memory, Porter porter) {
        // A message lies whole in the network's buffers before it is read.
        this.largestInstruction = memory.network() / 2;
        this.idleReaders = new IdleReaders(memory);
        this.batches = new BatchQueue(memory);
        this.home = home;
        this.statements = statements;
        this.timer = timer;
        this.porter = porter;
    }

    /** What is to be served: this, with a batch's rows left as the bytes in which they came. */
    public BindableService service() {
        return UnparsedRows.serving(
                this,
                SqlGrpc.getExecuteMethod(),
                Instruction.getDefaultInstance(),
                Instruction.RUN_FIELD_NUMBER,
                Instruction.Run.PARAMETERS_FIELD_NUMBER);
    }

    /** The same for a caller within this process, which has itself found out who the user is. */
    public BindableService vouched() {
        return new SqlGrpc.SqlImplBase() {
            @Override
            public void open(OpenSession request, StreamObserver<SessionOpened> answer) {
                SqlService.this.open(request::getUser, request, answer);
            }

            @Override
            public StreamObserver<Instruction> execute(StreamObserver<Outcome> answer) {
                return SqlService.this.execute(answer);
            }
        };
    }

    public int sessions() {
        return sessions.size();
    }

    public int statements() {
        return openStatements.size();
    }

    public synchronized void admitClients() {
        closedBecause = null;
    }

    /** Ends every session, and opens no more. */
    public void dismissClients() {
        synchronized (this) {
            closedBecause = "shutting down";
        }
        List.copyOf(sessions.keySet()).forEach(id -> end(id, Problem.SHUTTING_DOWN.with()));
    }

    @Override
    public void open(OpenSession request, StreamObserver<SessionOpened> answer) {
        open(() -> porter.admit(request.getUser(), request.getPassword()), request, answer);
    }

    private void open(Supplier<String> user, OpenSession request, StreamObserver<SessionOpened> answer) {
        Outlet<SessionOpened> client = new Outlet<>(answer);
        try {
            String id = register(user.get(), new Settings(request.getSettingsMap()), request.getResumed());
            client.whenAbandoned(() -> end(id, Problem.NO_SESSION.with()));
            client.send(SessionOpened.newBuilder()
                    .setSession(id)
                    .setLargestInstruction(largestInstruction)
                    .setResumable(true)
                    .setDescribes(true)
                    .build());
        } catch (AgoraException e) {
            client.fail(e);
        }
    }

    @Override
    public void ping(Pulse pulse, StreamObserver<Pulse> answer) {
        answer.onNext(pulse);
        answer.onCompleted();
    }

    @Override
    public StreamObserver<Instruction> execute(StreamObserver<Outcome> answer) {
        Outlet<Outcome> client = new Outlet<>(answer);
        AtomicReference<@Nullable StatementCall> latest = new AtomicReference<>();
        client.whenAbandoned(() -> Optional.ofNullable(latest.get()).ifPresent(StatementCall::abandon));
        return new StreamObserver<>() {
            @Override
            public void onNext(Instruction instruction) {
                StatementCall call = latest.get();
                if (instruction.hasCancel()) {
                    if (call != null) {
                        call.cancel("user request");
                    }
                } else if (call == null || call.isOver()) {
                    StatementCall next = new StatementCall(client, idleReaders, batches);
                    latest.set(next);
                    start(next, instruction.getRun());
                }
            }

            @Override
            public void onError(Throwable failure) {
                // The outlet hears of it too.
            }

            @Override
            public void onCompleted() {
                if (latest.get() == null) {
                    client.fail(Problem.MALFORMED_MESSAGE.with("a call without a statement"));
                }
            }
        };
    }

    private synchronized String register(String requester, Settings settings, SessionState resumed) {
        if (closedBecause != null) {
            throw Problem.NOT_SERVING.with(closedBecause);
        }
        if (sessions.size() >= MOST_SESSIONS) {
            throw Problem.TOO_BUSY.with("connections: a site serves " + MOST_SESSIONS);
        }
        String id = UUID.randomUUID().toString();
        Session session = new Session(home, requester, settings);
        session.resume(resumed);
        sessions.put(id, session);
        return id;
    }

    private void end(String id, AgoraException reason) {
        Session session = sessions.remove(id);
        if (session != null) {
            session.end(reason);
        }
    }

    private void start(StatementCall call, Instruction.Run request) {
        Session session = sessions.get(request.getSession());
        if (session == null) {
            call.refuse(Problem.NO_SESSION.with());
            return;
        }
        String user = session.requester();
        try {
            enter(user, call);
            statements.execute(() -> {
                Optional<Future<?>> alarm = limit(session, request)
                        .map(limit -> timer.schedule(
                                () -> call.cancel("statement timeout"), limit.toMillis(), TimeUnit.MILLISECONDS));
                try {
                    call.run(session, request);
                } finally {
                    openStatements.remove(user, call);
                    alarm.ifPresent(unrung -> unrung.cancel(false));
                }
            });
        } catch (RejectedExecutionException e) {
            openStatements.remove(user, call);
            call.refuse(Problem.TOO_BUSY.with(
                    "statements are open at this site, which takes " + porter.statementsPerUser() + " from one user"));
        }
    }

    /** A client may send its next statement before the thread of its last one has ended. */
    private void enter(String user, StatementCall call) {
        synchronized (openStatements) {
            Set<StatementCall> open = openStatements.get(user);
            if (open.size() >= porter.statementsPerUser()) {
                open.removeIf(StatementCall::isOver);
            }
            if (open.size() >= porter.statementsPerUser()) {
                throw new RejectedExecutionException();
            }
            open.add(call);
        }
    }

    /** The shorter of the session's timeout and the statement's own. */
    private static Optional<Duration> limit(Session session, Instruction.Run request) {
        Optional<Duration> own = Optional.of(request.getTimeoutMillis())
                .filter(millis -> millis > 0)
                .map(Duration::ofMillis);
        return Stream.concat(own.stream(), session.timeout().stream()).min(Comparator.naturalOrder());
    }
}
