package org.agoradb.optimizer.fragment;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.plan.Eligibility;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Receive;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.StridedPlan;
import org.agoradb.core.plan.Task;
import org.agoradb.core.type.HashRange;
import org.agoradb.optimizer.fragment.Exchanges.Exchange;
import org.agoradb.optimizer.rewrite.Ids;
import org.agoradb.optimizer.rewrite.Lists;

/** Makes a task of each part of each piece that the result needs, in the earliest stride after its inputs. */
final class Strides {
    private final Exchanges exchanges;
    private final Ids ids;
    private final Venues venues;
    private final Function<Exchange, Piece> producers;
    private final Map<Integer, Integer> strideOf = new HashMap<>();
    private final List<Draft> drafts = new ArrayList<>();

    private record Draft(Exchange output, Slot slot, Operator plan, List<Integer> inputs, int stride) {}

    /** {@code producers} gives the piece that is to make an exchange's rows. */
    Strides(Exchanges exchanges, Function<Exchange, Piece> producers, Ids ids, Venues venues) {
        this.producers = producers;
        this.venues = venues;
        this.exchanges = exchanges;
        this.ids = ids;
    }

    StridedPlan plan(Piece result, int firstTask) {
        draft(new Exchange(0, result, OptionalInt.empty(), Layout.UNKNOWN, 0));
        drafts.sort(comparing(Draft::stride));
        Map<Integer, List<TaskId>> senders = new HashMap<>();
        Map<Integer, List<Task.Route>> routes = new HashMap<>();
        for (int i = 0; i < drafts.size(); i++) {
            Draft draft = drafts.get(i);
            TaskId id = new TaskId(firstTask + i);
            senders.computeIfAbsent(draft.output.id(), exchange -> new ArrayList<>())
                    .add(id);
            for (Exchange input : Lists.map(draft.inputs, exchanges::get)) {
                routes.computeIfAbsent(input.id(), exchange -> new ArrayList<>())
                        .add(
                                input.key().isPresent()
                                        ? input.layout().route(draft.slot, id)
                                        : new Task.Route(id, HashRange.ALL));
            }
        }
        List<Task> tasks = new ArrayList<>();
        for (Draft draft : drafts) {
            List<Task.Input> inputs = Lists.map(
                    draft.inputs, exchange -> new Task.Input(exchange, requireNonNull(senders.get(exchange))));
            Optional<SiteId> holder = draft.slot.holders().stream()
                    .findFirst()
                    .filter(site -> !draft.plan.all(Scan.class).isEmpty());
            List<Eligibility> upstream = inputs.stream()
                    .flatMap(input -> input.producers().stream())
                    .map(producer -> tasks.get(producer.number() - firstTask).eligibility())
                    .toList();
            tasks.add(new Task(
                    new TaskId(firstTask + tasks.size()),
                    draft.stride,
                    draft.plan,
                    inputs,
                    new Task.Output(
                            draft.output.id(), draft.output.key(), routes.getOrDefault(draft.output.id(), List.of())),
                    holder,
                    venues.eligibility(draft.plan, holder, upstream)));
        }
        return new StridedPlan(tasks);
    }

    /** Drafts an exchange's producers, once, and gives the last of their strides. */
    private int draft(Exchange exchange) {
        if (!strideOf.containsKey(exchange.id())) {
            Bundling.apply(producers.apply(exchange), exchanges, ids).parts().forEach((slot, plan) -> {
                List<Integer> inputs = plan.all(Receive.class).stream()
                        .map(Receive::exchange)
                        .distinct()
                        .toList();
                int stride = 1;
                for (int input : inputs) {
                    stride = Math.max(stride, draft(exchanges.get(input)) + 1);
                }
                drafts.add(new Draft(exchange, slot, plan, inputs, stride));
                strideOf.merge(exchange.id(), stride, Math::max);
            });
        }
        return requireNonNull(strideOf.get(exchange.id()));
    }
}
