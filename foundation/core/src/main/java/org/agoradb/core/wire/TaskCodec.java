package org.agoradb.core.wire;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Task;
import org.agoradb.core.type.HashRange;
import org.agoradb.proto.TaskSpec;

/** Tasks on the wire. */
public final class TaskCodec {
    private TaskCodec() {}

    public static TaskSpec encode(Task task) {
        TaskSpec.Builder spec = TaskSpec.newBuilder()
                .setId(task.id().number())
                .setStride(task.stride())
                .setPlan(PlanEncoder.encode(task.plan()))
                .setExchange(task.output().exchange());
        task.holder().ifPresent(holder -> spec.setHolder(holder.name()));
        task.output().key().ifPresent(spec::setKey);
        for (Task.Input input : task.inputs()) {
            spec.addInputsBuilder()
                    .setExchange(input.exchange())
                    .addAllProducers(
                            input.producers().stream().map(TaskId::number).toList());
        }
        for (Task.Route route : task.output().routes()) {
            spec.addRoutesBuilder()
                    .setConsumer(route.consumer().number())
                    .setHashFrom(route.range().from())
                    .setHashTo(route.range().to());
        }
        return spec.build();
    }

    public static Task decode(TaskSpec spec) {
        List<Task.Input> inputs = spec.getInputsList().stream()
                .map(input -> new Task.Input(
                        input.getExchange(),
                        input.getProducersList().stream().map(TaskId::new).toList()))
                .toList();
        List<Task.Route> routes = spec.getRoutesList().stream()
                .map(route -> new Task.Route(
                        new TaskId(route.getConsumer()), new HashRange(route.getHashFrom(), route.getHashTo())))
                .toList();
        return new Task(
                new TaskId(spec.getId()),
                spec.getStride(),
                PlanDecoder.decode(spec.getPlan(), Operator.class),
                inputs,
                new Task.Output(
                        spec.getExchange(),
                        spec.hasKey() ? OptionalInt.of(spec.getKey()) : OptionalInt.empty(),
                        routes),
                spec.getHolder().isEmpty() ? Optional.empty() : Optional.of(new SiteId(spec.getHolder())));
    }
}
