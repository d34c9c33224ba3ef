package org.agoradb.coordinator.session;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.agoradb.coordinator.market.Cancellation;
import org.agoradb.core.command.Command;
import org.agoradb.core.command.Definition;
import org.agoradb.core.error.Problem;
import org.agoradb.core.error.Spelling;
import org.agoradb.core.schema.Relation;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.wire.SchemaCodec;
import org.agoradb.proto.ImportRequest;
import org.agoradb.proto.Importable;
import org.agoradb.proto.ImportingGrpc;
import org.agoradb.transactions.Answers;

/** Turns {@code IMPORT FOREIGN SCHEMA} into definitions, from what the source's site finds there. */
record Importer(Home home, String requester) {
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    /** Gives how many tables it made. One that is already there just as it would be made is left alone. */
    int carryOut(Command.Import statement, Cancellation cancellation, Consumer<Command> define) {
        List<TableDefinition> chosen = chosen(statement, described(statement, cancellation));
        home.catalog().survey();
        if (!home.catalog().definitions().hasSchema(statement.into())) {
            define.accept(new Definition.CreateSchema(statement.into()));
            home.catalog().refresh();
        }
        List<TableDefinition> fresh =
                chosen.stream().filter(table -> !isThere(table)).toList();
        if (!fresh.isEmpty()) {
            define.accept(new Definition.CreateTables(fresh));
        }
        return fresh.size();
    }

    private Importable described(Command.Import statement, Cancellation cancellation) {
        ImportRequest request = ImportRequest.newBuilder()
                .setHome(home.warden().self().name())
                .setRequester(requester)
                .setSource(statement.source())
                .setSchema(statement.schema())
                .addAllNames(statement.choice().names())
                .setOnly(statement.choice().only())
                .build();
        return Answers.await(
                Answers.from(
                        statement.site(),
                        answer -> ImportingGrpc.newStub(home.buyer().peers().channel(statement.site()))
                                .withDeadlineAfter(PATIENCE)
                                .describe(request, answer)),
                cancellation::check);
    }

    private List<TableDefinition> chosen(Command.Import statement, Importable answer) {
        List<TableDefinition> found = answer.getTablesList().stream()
                .map(spec -> SchemaCodec.decode(
                        spec.toBuilder().setSchema(statement.into()).build()))
                .map(TableDefinition.class::cast)
                .map(table -> table.with(table.access().ownedBy(requester)))
                .toList();
        List<String> names = Stream.concat(
                        found.stream().map(table -> table.name().name()), answer.getLeftOutList().stream())
                .toList();
        Command.Import.Choice choice = statement.choice();
        if (names.isEmpty()) {
            throw Problem.NO_SUCH_SCHEMA
                    .with(statement.schema())
                    .hint("Source " + statement.source() + " shows no table in a schema of that name.");
        }
        for (String name : choice.names()) {
            if (!names.contains(name)) {
                throw Problem.NO_SUCH_TABLE
                        .with(statement.schema() + "." + name)
                        .hint(Spelling.suggestion(name, names));
            }
        }
        return found.stream()
                .filter(table -> choice.names().contains(table.name().name()) == choice.only())
                .toList();
    }

    private boolean isThere(TableDefinition table) {
        Optional<Relation> there = home.catalog().definitions().relation(table.name());
        if (there.isPresent()
                && !(there.get() instanceof TableDefinition old
                        && old.foreign().equals(table.foreign())
                        && old.columns().equals(table.columns())
                        && old.placement().fragments().equals(table.placement().fragments()))) {
            throw Problem.DUPLICATE_TABLE.with(table.name().name()).hint("Drop it first, or leave it out with EXCEPT.");
        }
        return there.isPresent();
    }
}
