package org.agoradb.bidder.pricing;

import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import org.agoradb.core.config.Formula;
import org.agoradb.core.id.SiteId;

/**
 * What a policy knows about a task: what its rules may ask, and the resources that its rates are for.
 *
 * @param buyer the site that would pay: the home site, or a contractor
 * @param fragments the numbers of those that it scans, of any of its tables
 * @param rows how many it is expected to process
 * @param time in this site's zone
 */
public record Job(
        String requester,
        SiteId home,
        SiteId buyer,
        String work,
        List<String> tables,
        List<Integer> fragments,
        double rows,
        LocalDateTime time,
        double load,
        Usage usage) {

    /** {@code cpuSeconds} has been multiplied by 1 + load already. */
    public record Usage(double cpuSeconds, double bytesRead, double bytesSent) {}

    /** What a pricing formula may say of a job. */
    static final Formula.Vocabulary WORDS = new Formula.Vocabulary(Map.of(
            "requester", Formula.Kind.TEXT,
            "home", Formula.Kind.TEXT,
            "buyer", Formula.Kind.TEXT,
            "work", Formula.Kind.TEXT,
            "tables", Formula.Kind.TEXTS,
            "fragments", Formula.Kind.WHOLES,
            "rows", Formula.Kind.NUMBER,
            "hour", Formula.Kind.WHOLE,
            "weekday", Formula.Kind.WHOLE,
            "load", Formula.Kind.NUMBER));

    Map<String, Object> variables() {
        return Map.of(
                "requester",
                Formula.composed(requester),
                "home",
                home.name(),
                "buyer",
                buyer.name(),
                "work",
                work,
                "tables",
                tables.stream().map(Formula::composed).toList(),
                "fragments",
                fragments.stream().map(Integer::longValue).toList(),
                "rows",
                rows,
                "hour",
                (long) time.getHour(),
                "weekday",
                (long) time.getDayOfWeek().getValue(),
                "load",
                load);
    }
}
