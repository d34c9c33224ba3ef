package org.agoradb.optimizer.fragment;

import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.plan.Eligibility;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Constants;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.schema.Definitions;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.Placement;
import org.agoradb.optimizer.Currency;

/**
 * Works out where a plan's tasks may run, from the copies and the restrictions of the tables that they read.
 *
 * @param audience the only sites that may see the rows which the plan spells out, if those are a system table's
 */
public record Venues(
        Definitions definitions, Currency currency, Set<TableId> standIns, Supplier<Optional<Set<SiteId>>> audience) {
    public Venues standingIn(TableId view) {
        return new Venues(definitions, Currency.CURRENT, Set.of(view), audience);
    }

    Placement placement(Scan scan) {
        return definitions.table(scan.table()).orElseThrow().placement();
    }

    /** The owner first. */
    public List<SiteId> holders(Fragment fragment) {
        return currency == Currency.CURRENT ? fragment.currentHolders() : fragment.holders();
    }

    /** A restriction follows a table's rows into every task downstream of them. */
    Eligibility eligibility(Operator plan, Optional<SiteId> holder, List<Eligibility> upstream) {
        List<Scan> scans = plan.all(Scan.class);
        List<List<SiteId>> held = scans.stream()
                .flatMap(scan -> scan.fragments().stream()
                        .map(number -> holders(placement(scan).fragment(number).orElseThrow())))
                .toList();
        List<SiteId> copies = held.stream()
                .limit(1)
                .flatMap(List::stream)
                .filter(site ->
                        !holder.equals(Optional.of(site)) && held.stream().allMatch(sites -> sites.contains(site)))
                .toList();
        Optional<Set<SiteId>> permitted = Streams.concat(
                        plan.all(Constants.class).stream().limit(1).flatMap(rows -> audience.get().stream()),
                        scans.stream().map(scan -> placement(scan).permitted()).filter(sites -> !sites.isEmpty()),
                        upstream.stream().flatMap(earlier -> earlier.permitted().stream()))
                .reduce((some, others) -> Set.copyOf(Sets.intersection(some, others)));
        return new Eligibility(copies, permitted, scans.stream().anyMatch(scan -> standIns.contains(scan.table())));
    }
}
