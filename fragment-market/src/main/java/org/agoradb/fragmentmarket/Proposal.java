package org.agoradb.fragmentmarket;

import com.google.common.collect.Sets;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.agoradb.catalog.Catalog;
import org.agoradb.catalog.Holding;
import org.agoradb.catalog.Relocation;
import org.agoradb.catalog.WayOut;
import org.agoradb.core.command.Reshaping;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.Copy;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.wire.Peers;
import org.agoradb.core.wire.ValueCodec;
import org.agoradb.proto.FeedingGrpc;
import org.agoradb.proto.FragmentRef;
import org.agoradb.proto.Value;
import org.agoradb.transactions.Answers;

/** One wanted change, held against the federation as it is at each try: who holds what, and who answers. */
final class Proposal {
    private final Catalog catalog;
    private final Peers peers;
    private final TableId id;
    private final Reshaping change;
    private final Runnable check;

    /** Kept from one try to the next, so that the rows fetched for the first are of use to the second. */
    private OptionalInt firstNumber = OptionalInt.empty();

    private Optional<Object> median = Optional.empty();
    private Set<SiteId> answered = Set.of();
    private Optional<Timestamp> heirCompleteTo = Optional.empty();

    Proposal(Catalog catalog, Peers peers, TableId id, Reshaping change, Runnable check) {
        this.catalog = catalog;
        this.peers = peers;
        this.id = id;
        this.change = change;
        this.check = check;
    }

    Relocation relocation(Relocation.Attachment attachment) {
        answered = catalog.refresh(id, destination());
        TableDefinition table = catalog.definitions().table(id).orElseThrow(() -> Problem.NO_SUCH_TABLE.with(id));
        Relocation planned = new Relocation(table, after(new Rearrangement(table)), Set.of(), Set.of(), attachment);

        Set<SiteId> absent = Set.copyOf(Sets.difference(planned.parties(), answered));
        absent.stream().filter(site -> isNeeded(site, planned)).findFirst().ifPresent(site -> {
            throw silent(site, planned);
        });
        return new Relocation(table, planned.after(), absent, absent.isEmpty() ? Set.of() : answered, attachment);
    }

    /** If the relocation promoted a lagging copy, the time after which that lacks its former owner's commits. */
    Optional<Timestamp> loss(Relocation relocation) {
        return heirCompleteTo.filter(
                time -> !time.equals(Timestamp.END) && !relocation.absent().isEmpty());
    }

    private List<SiteId> destination() {
        if (change instanceof Reshaping.Move move) {
            return List.of(move.to());
        }
        return change instanceof Reshaping.AddCopy add ? List.of(add.copy().site()) : List.of();
    }

    private List<Fragment> after(Rearrangement rearrangement) {
        TableDefinition table = rearrangement.table();
        if (change instanceof Reshaping.Move move) {
            return rearrangement.move(move.fragment(), move.to());
        } else if (change instanceof Reshaping.AddCopy add) {
            return rearrangement.addCopy(add.fragment(), add.copy());
        } else if (change instanceof Reshaping.DropCopy drop) {
            return rearrangement.dropCopy(drop.fragment(), drop.at());
        } else if (change instanceof Reshaping.Promote promote) {
            return promote(rearrangement, rearrangement.fragment(promote.fragment()), promote.at());
        } else if (change instanceof Reshaping.Split split) {
            return rearrangement.split(
                    split.fragment(),
                    split.at(),
                    () -> median(rearrangement.fragment(split.fragment())),
                    () -> numbers(table, 2));
        }
        return rearrangement.coalesce(((Reshaping.Coalesce) change).fragments(), () -> numbers(table, 1));
    }

    /** An owner that answers hands over instead, so that nothing is lost. */
    private List<Fragment> promote(Rearrangement rearrangement, Fragment fragment, SiteId heir) {

        if (fragment.owner().equals(heir)) {
            return rearrangement.unchanged();
        }
        Copy copy = rearrangement.copy(fragment, heir);
        if (answered.contains(fragment.owner())) {
            return rearrangement.move(fragment.number(), heir);
        }
        Optional<SiteId> better =
                fragment.currentHolders().stream().filter(answered::contains).findFirst();
        if (!copy.isCurrent() && better.isPresent()) {
            throw Problem.CANNOT_RESHAPE
                    .with("the copy at " + heir + " lags, and the one at " + better.get() + " lacks nothing")
                    .hint("Promote that one.");
        }
        heirCompleteTo = catalog.holdings(rearrangement.table()).stream()
                .filter(held -> held.fragment().number() == fragment.number()
                        && held.site().equals(heir))
                .map(Holding::completeTo)
                .findFirst();
        return rearrangement.promote(fragment.number(), heir);
    }

    /** Only the two statements that take the operator's word go ahead without every holder. */
    private boolean isNeeded(SiteId site, Relocation relocation) {
        return !(change instanceof Reshaping.DropCopy || change instanceof Reshaping.Promote)
                || relocation.made().stream().anyMatch(made -> made.owner().equals(site));
    }

    private AgoraException silent(SiteId site, Relocation relocation) {
        AgoraException failure = Problem.UNREACHABLE.with(site, "it is down, or is not in the federation");
        return relocation.replaced().stream()
                .filter(old -> old.holders().contains(site))
                .findFirst()
                .map(old -> WayOut.added(failure, WayOut.without(site, relocation.before(), old)))
                .orElse(failure.hint("agora.sites lists the sites that are up."));
    }

    private int numbers(TableDefinition table, int count) {
        if (firstNumber.isEmpty()) {
            firstNumber = OptionalInt.of(catalog.reservations().fragments(table, count));
        }
        return firstNumber.getAsInt();
    }

    private Optional<Object> median(Fragment fragment) {
        if (median.isEmpty()) {
            FragmentRef ref = FragmentRef.newBuilder()
                    .setTable(id.toString())
                    .setNumber(fragment.number())
                    .build();
            Value key = Answers.await(
                    Answers.<Value>from(
                            fragment.owner(),
                            answer -> FeedingGrpc.newStub(peers.channel(fragment.owner()))
                                    .median(ref, answer)),
                    check);
            median = Optional.ofNullable(ValueCodec.decode(key));
        }
        return median;
    }
}
