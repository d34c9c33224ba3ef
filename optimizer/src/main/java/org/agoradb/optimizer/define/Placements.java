package org.agoradb.optimizer.define;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agoradb.core.command.Command;
import org.agoradb.core.command.Reshaping;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.ColumnDefinition;
import org.agoradb.core.schema.Copy;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.Placement;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.type.HashRange;
import org.agoradb.core.type.Values;
import org.agoradb.optimizer.Context;
import org.agoradb.optimizer.bind.Binding;
import org.agoradb.optimizer.bind.ExpressionBinder;
import org.agoradb.optimizer.bind.Relations;
import org.agoradb.optimizer.bind.Scope;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.syntax.Ddl;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.Limit;

/** Turns a placement clause into fragments. */
final class Placements {
    private final Context context;
    private final ExpressionBinder expressions;

    Placements(Context context, Binding binding) {
        this.context = context;
        expressions = new ExpressionBinder(binding, Scope.root()).in("SPLIT AT");
    }

    /** Without {@code AT}, fragments are dealt to the sites in order of name, so that tables fragmented alike meet. */
    Placement of(Ddl.Layout layout, TableDefinition table) {
        List<SiteId> sites = layout.sites().isEmpty()
                ? context.sitesUp().stream().sorted().toList()
                : Lists.map(layout.sites(), this::site);
        if (layout.key().isEmpty()) {
            if (layout.sites().size() > 1) {
                throw Problem.BAD_DEFINITION
                        .with("a table in one piece lives at one site")
                        .hint("Use FRAGMENT BY to spread it over several.");
            }
            return Placement.at(layout.sites().isEmpty() ? context.home() : sites.get(0));
        }
        ColumnDefinition key = Relations.column(table, layout.key().get());
        int parts = layout.parts() == 0 ? sites.size() : layout.parts();
        Limit.FRAGMENTS.check(parts);
        List<Object> splits = layout.scheme() == Placement.Scheme.HASH
                ? Lists.map(HashRange.split(parts).subList(1, parts), HashRange::from)
                : splits(layout.splits(), key);
        List<Fragment> fragments = IntStream.range(0, parts)
                .mapToObj(i -> new Fragment(
                        i + 1,
                        i == 0 ? null : splits.get(i - 1),
                        i == parts - 1 ? null : splits.get(i),
                        sites.get(i % sites.size()),
                        1))
                .toList();
        return new Placement(layout.scheme(), key.id(), fragments);
    }

    /** Fragments are looked up when the change is carried out, since they may change until then. */
    Command reshape(Ddl.Reshape reshape, TableDefinition table) {
        if (table.streaming().isPresent()) {
            checkStandby(reshape.change(), table);
        }
        if (reshape.change() instanceof Reshaping.Split split
                && reshape.splitAt().isPresent()) {
            if (table.placement().scheme() != Placement.Scheme.RANGE) {
                throw Problem.BAD_ARGUMENT
                        .with("only a table that is fragmented by range can be split at a value")
                        .hint("A hash fragment is split in the middle, without AT.");
            }
            Object at = splits(
                            List.of(reshape.splitAt().get()),
                            table.column(table.placement().keyColumn()))
                    .get(0);
            return new Command.Reshape(table.id(), new Reshaping.Split(split.fragment(), Optional.of(at)));
        }
        return new Command.Reshape(table.id(), reshape.change());
    }

    /** A stream may gain, lose or promote one standby, and a continuous query stays with its checkpoints. */
    private static void checkStandby(Reshaping change, TableDefinition table) {
        List<Copy> copies = table.placement().fragments().get(0).copies();
        boolean allowed = change instanceof Reshaping.AddCopy add
                ? add.copy().isCurrent() && copies.stream().allMatch(add.copy()::equals)
                : change instanceof Reshaping.DropCopy || change instanceof Reshaping.Promote;
        if (table.events().isEmpty() || !allowed) {
            throw Problem.NOT_A_TABLE
                    .with(table.name().name(), table.kind(), "moved, split or copied so")
                    .hint(
                            table.events().isEmpty()
                                    ? ""
                                    : "It can have one current copy, its standby. To move it, copy it and promote the copy.");
        }
    }

    /** A site that is down can stay among those permitted, but cannot be added. */
    Placement restricted(TableDefinition table, List<Expr.Name> names) {
        Placement before = table.placement();
        return confined(
                table,
                names.stream()
                        .map(name -> before.permitted().contains(new SiteId(name.last()))
                                ? new SiteId(name.last())
                                : site(name))
                        .collect(Collectors.toSet()));
    }

    /** With no sites, it may be anywhere. */
    Placement confined(TableDefinition table, Set<SiteId> sites) {
        Placement after = table.placement().restrictedTo(sites);
        for (Fragment fragment : after.fragments()) {
            fragment.holders().stream()
                    .filter(site -> !after.permits(site))
                    .findFirst()
                    .ifPresent(site -> {
                        throw Problem.CANNOT_RESHAPE
                                .with("site " + site + " holds fragment " + fragment.number() + " of \""
                                        + table.name().name() + "\"")
                                .hint(
                                        site.equals(fragment.owner())
                                                ? "Move the fragment first."
                                                : "Drop that copy first.");
                    });
        }
        refuseMaterializations(
                table,
                view -> !after.permitted().isEmpty()
                        && (view.placement().permitted().isEmpty()
                                || !after.permitted()
                                        .containsAll(view.placement().permitted())));
        return after;
    }

    void refuseMaterializations(TableDefinition table, Predicate<TableDefinition> looser) {
        materializedOver(table.id()).filter(looser).findFirst().ifPresent(view -> {
            throw Problem.CANNOT_RESHAPE
                    .with(view.kind() + " " + view.name() + " holds rows of \""
                            + table.name().name() + "\"")
                    .hint("Drop it first, and create it again afterwards.");
        });
    }

    private Stream<TableDefinition> materializedOver(TableId id) {
        return context.definitions().dependents(id).stream()
                .flatMap(view ->
                        Stream.concat(context.definitions().table(view.id()).stream(), materializedOver(view.id())));
    }

    private List<Object> splits(List<Expr> written, ColumnDefinition key) {
        List<Object> splits = new ArrayList<>();
        for (Expr expr : written) {
            Object value = expressions.constant(expr, key.name(), key.type());
            if (value == null || (!splits.isEmpty() && Values.compare(value, splits.get(splits.size() - 1)) <= 0)) {
                throw expr.place()
                        .mark(Problem.BAD_DEFINITION.with("the values of SPLIT AT must rise, and none may be NULL"));
            }
            splits.add(value);
        }
        return splits;
    }

    SiteId site(Expr.Name name) {
        SiteId site = new SiteId(name.last());
        if (!context.sitesUp().contains(site)) {
            String up = context.sitesUp().stream()
                    .sorted()
                    .limit(20)
                    .map(SiteId::name)
                    .collect(joining(", "));
            throw name.place()
                    .mark(Problem.NO_SUCH_OBJECT.with("running site", name).hint("The sites that are up: " + up + "."));
        }
        return site;
    }
}
