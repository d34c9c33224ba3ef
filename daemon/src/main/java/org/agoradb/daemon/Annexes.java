package org.agoradb.daemon;

import io.grpc.BindableService;
import java.util.concurrent.Executor;
import org.agoradb.catalog.Holdings;
import org.agoradb.coordinator.system.Columns;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.schema.SystemTable;
import org.agoradb.core.type.SqlType;
import org.agoradb.providers.Attachments;
import org.agoradb.providers.Imports;
import org.agoradb.providers.Surveyor;

/** The sources that a site has attached, wired together. */
final class Annexes implements AutoCloseable {
    final Attachments sources;
    private final SiteId self;
    private final LiveConfig config;
    private final Surveyor surveyor;
    private final Executor threads;

    Annexes(SiteId self, LiveConfig config, Holdings holdings, Executor threads) {
        this.self = self;
        this.config = config;
        this.threads = threads;
        sources = new Attachments(self, holdings);
        sources.follow(config.get().sources());
        surveyor = new Surveyor(sources, holdings, threads);
    }

    BindableService service() {
        return new Imports(self, sources, () -> config.safeguards().trustClasses());
    }

    /** This site's own rows. */
    SystemTable table() {
        return new Columns<Attachments.Listed>()
                .text("site", source -> self)
                .text("source", Attachments.Listed::name)
                .text("kind", Attachments.Listed::kind)
                .text("state", source -> source.outage().isPresent() ? "down" : "up")
                .add("rows_read", SqlType.BIGINT, Attachments.Listed::rowsRead)
                .table("sources", sources::list);
    }

    void tick() {
        sources.follow(config.get().sources());
        sources.probe(threads);
        surveyor.tick();
    }

    @Override
    public void close() {
        surveyor.stop();
        sources.close();
    }
}
