package org.agoradb.sitemanager;

import io.grpc.stub.StreamObserver;
import java.util.Collection;
import org.agoradb.proto.Course;
import org.agoradb.proto.Headway;
import org.agoradb.proto.SteeringGrpc;

/** Tells home sites how their tasks are getting on, and changes those tasks' course. */
final class Helm extends SteeringGrpc.SteeringImplBase {
    private final Collection<Execution> running;

    /** It follows changes to {@code running}. */
    Helm(Collection<Execution> running) {
        this.running = running;
    }

    @Override
    public void steer(Course course, StreamObserver<Headway> answer) {
        Headway.Builder headway = Headway.newBuilder();
        running.stream()
                .filter(execution -> execution.isFor(course))
                .distinct()
                .forEach(execution -> headway.addAllTasks(execution.steer(course)));
        answer.onNext(headway.build());
        answer.onCompleted();
    }
}
