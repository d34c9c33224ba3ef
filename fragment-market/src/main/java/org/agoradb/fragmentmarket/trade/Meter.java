package org.agoradb.fragmentmarket.trade;

import java.util.List;
import java.util.function.DoubleFunction;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.market.Money;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Task;
import org.agoradb.storage.Edit;

/** Notes what a site pays for fragments and earns from them. Any thread may call, on a statement's path. */
public final class Meter {
    /** A write's fixed worth, in rows. */
    private static final int ROWS_PER_WRITE = 100;

    private final History history;

    Meter(History history) {
        this.history = history;
    }

    /** One of this site's queries had a task run, here or elsewhere. Only a statement that writes asks for row ids. */
    public void bought(Task task, Money price) {
        boolean writes = task.scans().stream().anyMatch(scan -> scan.columnIds().contains(Scan.ROW_ID));
        share(task, price, credits -> new Demand(writes ? 0 : credits, writes ? credits : 0, 1, 0, 0, 0));
    }

    /** This site ran a task, for which another paid it this much. */
    public void sold(Task task, Money price) {
        share(task, price, credits -> new Demand(0, 0, 0, credits, 1, 0));
    }

    /** One of this site's statements made an edit, for whichever site holds the fragment. */
    public void wrote(Edit edit) {
        history.add(edit.fragment(), new Demand(0, Valuation.writing(ROWS_PER_WRITE + rows(edit)), 1, 0, 0, 0));
    }

    /** A fragment that this site holds was sent an edit. */
    void changed(Edit edit) {
        history.add(edit.fragment(), new Demand(0, 0, 0, 0, 0, rows(edit)));
    }

    private static double rows(Edit edit) {
        return edit.deletions().size() + edit.insertions().size();
    }

    private void share(Task task, Money price, DoubleFunction<Demand> demand) {
        List<FragmentId> scanned = task.scans().stream()
                .flatMap(scan -> scan.fragmentIds().stream())
                .distinct()
                .toList();
        scanned.forEach(
                fragment -> history.add(fragment, demand.apply(price.credits().doubleValue() / scanned.size())));
    }
}
