package org.agoradb.streams.steward;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.agoradb.catalog.Catalog;
import org.agoradb.coordinator.session.Scribe;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.type.Micros;
import org.agoradb.core.wire.EncodedRow;
import org.agoradb.proto.FlowCheckpoint;
import org.agoradb.proto.HostReport;
import org.agoradb.streams.host.Order;
import org.agoradb.streams.log.Durably;
import org.jspecify.annotations.Nullable;

/**
 * A continuous query's durable state. A checkpoint is a file, named for its number, which is written first. That number then commits in the query's own table,
 * in one transaction with the results.
 */
final class Books {
    private static final int MOST_TRIES = 5;
    private static final int KEPT_NUMBERS = 256;

    private final Scribe scribe;
    private final Catalog catalog;
    private final TableDefinition query;
    private final Path folder;
    private long number;

    Books(Scribe scribe, Catalog catalog, TableDefinition query, Path folder) {
        this.scribe = scribe;
        this.catalog = catalog;
        this.query = query;
        this.folder = folder;
    }

    /** The last checkpoint that has committed. */
    FlowCheckpoint open() {
        number = scribe.run("SELECT max(checkpoint) FROM " + query.name().quoted())
                                .get(0)
                                .get(0)
                        instanceof Long last
                ? last
                : 0;
        try {
            Files.createDirectories(folder);
            Durably.list(requireNonNull(folder.getParent()));
            Durably.keepOnly(folder, Set.of(String.valueOf(number)));
            return number == 0
                    ? Order.beginning(query.standing().orElseThrow().start())
                    : FlowCheckpoint.parseFrom(Files.readAllBytes(file(number)));
        } catch (IOException e) {
            throw Durably.failure(e);
        }
    }

    /** After a failure the books must be opened again, as the commit may have taken effect. */
    void commit(HostReport report) {
        try {
            Files.write(
                    file(number + 1),
                    report.getCheckpoint().toByteArray(),
                    StandardOpenOption.CREATE_NEW,
                    StandardOpenOption.SYNC);
            Durably.list(folder);
            for (int tries = 1; !write(report, tries); tries++) {
                scribe.run("ROLLBACK");
            }
            Files.deleteIfExists(file(number++));
        } catch (IOException e) {
            throw Durably.failure(e);
        }
    }

    /** False if it met a change to a definition or a fragment, and is worth another try. */
    private boolean write(HostReport report, int tries) {
        List<List<@Nullable Object>> entries = new ArrayList<>();
        report.getLateList()
                .forEach(late -> entries.add(
                        Arrays.asList(late.getStream(), Micros.toTimestamp(late.getTime()), late.getEvent(), null)));
        entries.add(Arrays.asList(null, null, null, number + 1));
        try {
            scribe.run("BEGIN");
            scribe.insert(
                    target(),
                    report.getResultsList().stream()
                            .<List<@Nullable Object>>map(row -> new EncodedRow(row.toByteArray()))
                            .toList());
            scribe.insert(query, entries);
            if (number % KEPT_NUMBERS == KEPT_NUMBERS - 1) {
                scribe.run("DELETE FROM " + query.name().quoted() + " WHERE checkpoint < ?", number);
            }
            scribe.run("COMMIT");
            return true;
        } catch (AgoraException e) {
            if (tries == MOST_TRIES || !e.is(Problem.WRITE_CONFLICT)) {
                throw e;
            }
            return false;
        }
    }

    private TableDefinition target() {
        return catalog.table(query.standing().orElseThrow().target())
                .orElseThrow(() -> Problem.STALE.with(query.name()));
    }

    private Path file(long checkpoint) {
        return folder.resolve(String.valueOf(checkpoint));
    }
}
