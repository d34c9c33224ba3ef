package org.agoradb.coordinator.write;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.agoradb.catalog.Catalog;
import org.agoradb.core.command.Change;
import org.agoradb.core.command.Command;
import org.agoradb.core.command.Definition;
import org.agoradb.core.command.RowSource;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;
import org.agoradb.transactions.Transaction;
import org.agoradb.transactions.Work;

/** One try at a statement that writes, up to its commit. */
final class Attempt implements AutoCloseable {
    private final Catalog catalog;
    private final Queries queries;
    private final Dispatcher dispatcher;
    private final Path scratch;
    private final List<Spool> spools = new ArrayList<>();

    /** The time at which the current change's queries read, once one of them has run. */
    private Optional<Timestamp> readAt = Optional.empty();

    private Map<SiteId, Work> amendment = Map.of();
    private Supplier<Written> result = () -> Written.count(0);

    Attempt(Catalog catalog, Queries queries, Transaction transaction, Path scratch) {
        this.catalog = catalog;
        this.queries = queries;
        this.dispatcher = new Dispatcher(transaction, catalog.reservations(), queries::checkCancelled);
        this.scratch = scratch;
    }

    /** A change's queries all read at the time that the first was given, so that a count and its rows agree. */
    Timestamp pin(Timestamp fresh) {
        Timestamp at = readAt.orElse(fresh);
        readAt = Optional.of(at);
        return at;
    }

    boolean isPinned() {
        return readAt.isPresent();
    }

    /** Does most of a command's work, and gives the rest for the commit to take along. */
    Map<SiteId, Work> run(Command command) {
        if (command instanceof Change change) {
            change(change);
        } else if (command instanceof Command.Numbered numbered) {
            long count = (Long) requireNonNull(
                    requireNonNull(spool(numbered.count()).reader().get()).get(0));
            change(numbered.startingAt().apply(catalog.reservations().identities(numbered.table(), count)));
        } else if (command instanceof Definition.Truncate truncate) {
            truncate.deletions().forEach(this::change);
            result = () -> Written.count(0);
        } else if (command instanceof Definition.Materialize materialize) {
            materialize(materialize);
        } else {
            define((Definition) command);
        }
        return amendment.isEmpty() ? dispatcher.rest() : amendment;
    }

    /** Does all of a command's work. */
    void complete(Command command) {
        dispatcher.perform(run(command));
    }

    boolean hasSentEdits() {
        return dispatcher.hasSent();
    }

    /** What the statement has to show. It takes its rows along. */
    Written written() {
        return result.get();
    }

    private void change(Change change) {
        Spool source = spool(change.source());
        dispatcher.add(change, source, readAt.orElse(Timestamp.END));
        readAt = Optional.empty();
        result = () -> {
            if (change.returning().isEmpty()) {
                return Written.count(source.size());
            }
            spools.remove(source);
            return new Written(
                    source.size(),
                    change.returning(),
                    source.last(change.returning().size()));
        };
    }

    /** The rows and the snapshot that they are of change in one commit, so no plan can take one without the other. */
    private void materialize(Definition.Materialize command) {
        Spool rows = spool(command.rows());
        TableDefinition view = command.view().refreshedAt(readAt.orElse(Timestamp.ORIGIN));
        readAt = Optional.empty();
        Optional<Spool> old = command.old().map(this::spool);
        Timestamp seen = readAt.orElse(Timestamp.END);
        dispatcher.perform(catalog.revise(
                old.isPresent()
                        ? new Definition.AlterTable(command.before(), view, Map.of(), Optional.empty())
                        : new Definition.CreateTable(view, Optional.empty())));
        old.ifPresent(addresses ->
                dispatcher.add(new Change(view, true, false, command.old().orElseThrow(), List.of()), addresses, seen));
        dispatcher.add(new Change(view, false, true, command.rows(), List.of()), rows, seen);
        result = () -> Written.count(rows.size());
    }

    private void define(Definition definition) {
        Map<SiteId, Work> work = catalog.revise(definition);
        if (definition instanceof Definition.CreateTable create
                && create.contents().isPresent()) {
            dispatcher.perform(work);
            change(create.contents().get());
        } else if (definition instanceof Definition.AlterTable alter
                && alter.validation().isPresent()) {
            // From here on the owners turn writers away, so what the query finds stays true.
            dispatcher.perform(work);
            spool(alter.validation().get());
        } else {
            amendment = work;
        }
    }

    private Spool spool(RowSource source) {
        Spool spool = Spool.of(source, queries, scratch);
        spools.add(spool);
        return spool;
    }

    @Override
    public void close() {
        spools.forEach(Spool::close);
    }
}
