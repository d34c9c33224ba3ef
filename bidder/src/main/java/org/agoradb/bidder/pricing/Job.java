package org.agoradb.bidder.pricing;

import java.time.LocalDateTime;
import java.util.List;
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
}
