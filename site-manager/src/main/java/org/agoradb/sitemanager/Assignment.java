package org.agoradb.sitemanager;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.plan.Task;
import org.agoradb.proto.Link;
import org.agoradb.sitemanager.exchange.Exchanges;
import org.agoradb.transactions.Snapshot;

/**
 * The tasks of one attempt at a query that a site is to run.
 *
 * @param query names the attempt; no other has the same name
 * @param sites where every task of the query runs
 */
public record Assignment(String query, SiteId home, Snapshot snapshot, List<Task> tasks, Map<TaskId, SiteId> sites) {
    Link link(int exchange, TaskId producer, TaskId consumer) {
        return Link.newBuilder()
                .setQuery(query)
                .setExchange(exchange)
                .setProducer(producer.number())
                .setConsumer(consumer.number())
                .build();
    }

    SiteId site(TaskId task) {
        SiteId site = sites.get(task);
        if (site == null) {
            throw Problem.MALFORMED_MESSAGE.with("the award does not say where task " + task + " runs");
        }
        return site;
    }

    List<Exchanges.Source> sourcesOf(Task task) {
        List<Exchanges.Source> sources = new ArrayList<>();
        for (Task.Input input : task.inputs()) {
            double bytes = task.expectedBytes(input);
            for (TaskId producer : input.producers()) {
                sources.add(new Exchanges.Source(site(producer), link(input.exchange(), producer, task.id()), bytes));
            }
        }
        return sources;
    }
}
