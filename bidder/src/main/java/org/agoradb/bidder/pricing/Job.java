package org.agoradb.bidder.pricing;

import java.util.List;

/** What a policy knows about a task: what its rules may ask, and the resources that its rates are for. */
public record Job(String requester, String work, List<String> tables, int hour, double load, Usage usage) {
    public record Usage(double cpuSeconds, double bytesRead, double bytesSent) {}
}
