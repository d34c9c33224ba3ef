package org.agoradb.core.wire;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.plan.Eligibility;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Task;
import org.agoradb.core.type.Bounds;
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
            spec.addRoutes(encode(route));
        }
        Eligibility eligibility = task.eligibility();
        eligibility.copies().forEach(site -> spec.addCopies(site.name()));
        eligibility
                .permitted()
                .ifPresent(sites -> spec.setPermitted(TaskSpec.Sites.newBuilder()
                        .addAllNames(sites.stream().map(SiteId::name).sorted().toList())));
        return spec.setStandsIn(eligibility.standsIn()).build();
    }

    public static Task decode(TaskSpec spec) {
        List<Task.Input> inputs = spec.getInputsList().stream()
                .map(input -> new Task.Input(
                        input.getExchange(),
                        input.getProducersList().stream().map(TaskId::new).toList()))
                .toList();
        List<Task.Route> routes =
                spec.getRoutesList().stream().map(TaskCodec::decode).toList();
        return new Task(
                new TaskId(spec.getId()),
                spec.getStride(),
                PlanDecoder.decode(spec.getPlan(), Operator.class),
                inputs,
                new Task.Output(
                        spec.getExchange(),
                        spec.hasKey() ? OptionalInt.of(spec.getKey()) : OptionalInt.empty(),
                        routes),
                spec.getHolder().isEmpty() ? Optional.empty() : Optional.of(new SiteId(spec.getHolder())),
                new Eligibility(
                        spec.getCopiesList().stream().map(SiteId::new).toList(),
                        spec.hasPermitted()
                                ? Optional.of(spec.getPermitted().getNamesList().stream()
                                        .map(SiteId::new)
                                        .collect(toSet()))
                                : Optional.empty(),
                        spec.getStandsIn()));
    }

    private static TaskSpec.Route.Builder encode(Task.Route route) {
        TaskSpec.Route.Builder spec =
                TaskSpec.Route.newBuilder().setConsumer(route.consumer().number());
        if (route.hashed() && route.ranges().size() == 1) {
            HashRange hashes = route.ranges().get(0).hashes();
            return spec.setHashFrom(hashes.from()).setHashTo(hashes.to());
        }
        route.ranges()
                .forEach(range -> spec.addRangesBuilder()
                        .setLower(ValueCodec.encode(range.lower()))
                        .setUpper(ValueCodec.encode(range.upper())));
        return spec.setHashed(route.hashed());
    }

    private static Task.Route decode(TaskSpec.Route spec) {
        TaskId consumer = new TaskId(spec.getConsumer());
        return spec.getRangesCount() == 0
                ? new Task.Route(consumer, new HashRange(spec.getHashFrom(), spec.getHashTo()))
                : new Task.Route(
                        consumer,
                        spec.getHashed(),
                        spec.getRangesList().stream()
                                .map(range -> new Bounds(
                                        ValueCodec.decode(range.getLower()), ValueCodec.decode(range.getUpper())))
                                .toList());
    }
}
