package org.agoradb.sitemanager.emit;

import org.agoradb.core.plan.Operator.Receive;
import org.agoradb.core.plan.Operator.Scan;

/** Where a task's rows come from. Each answer is a {@code SELECT} of the operator's columns, or of any one if it has none. */
public interface Sources {
    String scan(Scan scan);

    String receive(Receive receive);
}
