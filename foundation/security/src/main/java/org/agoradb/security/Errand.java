package org.agoradb.security;

import com.google.protobuf.Message;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.Bids;
import org.agoradb.proto.Contract;
import org.agoradb.proto.Origin;
import org.agoradb.proto.RequestForBids;
import org.agoradb.proto.TaskSpec;
import org.agoradb.proto.Warrant;

/**
 * A request for bids or an award, as far as the two are alike.
 *
 * @param winners the site that runs each task of the query; empty in a request
 */
record Errand(
        Message message,
        Origin origin,
        List<TaskSpec> tasks,
        List<String> contractors,
        Map<Integer, String> winners,
        Warrant warrant) {
    static Errand of(RequestForBids request) {
        return new Errand(
                request,
                request.getOrigin(),
                request.getTasksList(),
                request.getContractorsList(),
                Map.of(),
                request.getWarrant());
    }

    static Errand of(Contract award) {
        return new Errand(
                award,
                award.getOrigin(),
                award.getItemsList().stream().map(Contract.Item::getTask).toList(),
                award.getContractorsList(),
                award.getWinnersMap(),
                award.getWarrant());
    }

    boolean isAward() {
        return message instanceof Contract;
    }

    /** All that a contractor must leave as it is, besides each task. */
    Message subject() {
        return message instanceof Contract award
                ? award.toBuilder()
                        .clearItems()
                        .clearContractors()
                        .clearAnswerWanted()
                        .clearWarrant()
                        .build()
                : ((RequestForBids) message)
                        .toBuilder()
                                .clearTasks()
                                .clearContractors()
                                .clearWarrant()
                                .build();
    }

    SiteId home() {
        return new SiteId(origin.getHome());
    }

    SiteId buyer() {
        return Bids.buyer(origin, contractors);
    }

    /** The home site, then each contractor. */
    List<SiteId> chain() {
        return Stream.concat(Stream.of(origin.getHome()), contractors.stream())
                .map(SiteId::new)
                .toList();
    }

    /** The sites that have won the consumers of a task. */
    List<SiteId> takers(TaskSpec task) {
        return task.getRoutesList().stream()
                .flatMap(route -> Stream.ofNullable(winners.get(route.getConsumer())))
                .map(SiteId::new)
                .toList();
    }
}
