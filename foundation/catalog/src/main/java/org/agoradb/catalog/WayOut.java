package org.agoradb.catalog;

import java.util.Comparator;
import java.util.Optional;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.Words;
import org.agoradb.core.schema.Copy;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.TableDefinition;

/** What an operator can do when one of a fragment's holders is down and another has its rows. */
public final class WayOut {
    private WayOut() {}

    /** Empty for a fragment with no copies. */
    public static Optional<String> without(SiteId down, TableDefinition table, Fragment fragment) {
        Optional<Copy> heir = fragment.copies().stream().max(Comparator.comparing(Copy::isCurrent));
        String statement = "If it is gone for good, run ALTER TABLE %s %s COPY OF FRAGMENT %s AT %s";
        return heir.map(copy -> fragment.owner().equals(down)
                ? statement.formatted(table.name(), "PROMOTE", fragment.number(), copy.site())
                : statement.formatted(table.name(), "DROP", fragment.number(), down));
    }

    /** A failure to reach a site, with the way out. Any other failure is left as it is. */
    public static AgoraException added(AgoraException failure, Optional<String> wayOut) {
        return wayOut.filter(advice -> failure.is(Problem.UNREACHABLE))
                .map(advice -> new AgoraException(failure.sqlState(), failure.getMessage() + ". " + advice, "", 0, 0))
                .orElse(failure);
    }

    static AgoraException lostAuthority(Object site, String schema) {
        return Problem.UNREACHABLE
                .with(site, "it is down")
                .hint("If it is gone for good, ALTER SCHEMA " + Words.quoted(schema)
                        + " TAKE AUTHORITY gives its schema to this site.");
    }
}
