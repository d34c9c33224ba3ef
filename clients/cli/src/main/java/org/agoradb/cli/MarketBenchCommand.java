package org.agoradb.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.agoradb.bench.DelayedLinks;
import org.agoradb.bench.TpchData;
import org.agoradb.bench.market.Balancing;
import org.agoradb.bench.market.Choosing;
import org.agoradb.bench.market.Figure;
import org.agoradb.bench.market.Planning;
import org.agoradb.bench.market.Promising;
import org.agoradb.bench.market.Trading;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "market",
        description = "Sets each mechanism of the economy beside its baseline.",
        footer = "  agora bench market balancing")
final class MarketBenchCommand implements Callable<Integer> {
    private static final double TPCH_SCALE = 0.05;

    enum Part {
        CHOOSING("Surplus over seeded auctions"),
        PROMISING("Promised and actual delay on TPC-H"),
        PLANNING("Join order chosen by bids"),
        BALANCING("Eight clients, and one of three sites four times slower"),
        TRADING("Demand far from its data, over links with a 40 ms round trip");

        private final String title;

        Part(String title) {
            this.title = title;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Parameters(paramLabel = "PART", description = "Any of: ${COMPLETION-CANDIDATES}. Default: all.")
    List<Part> parts = new ArrayList<>();

    @Option(names = "--plot", paramLabel = "FILE", description = "Where to draw the trading part over time, as SVG.")
    @Nullable
    Path plot;

    private @Nullable ScratchFederation federation;

    @Override
    public Integer call() throws IOException, InterruptedException, SQLException {
        for (Part part : parts.isEmpty() ? EnumSet.allOf(Part.class) : EnumSet.copyOf(parts)) {
            List<Figure> figures = measure(part);
            System.out.println(part.title);
            figures.forEach(figure -> System.out.printf("  %-36s %s%n", figure.name(), figure.value()));
        }
        return 0;
    }

    private List<Figure> measure(Part part) throws IOException, InterruptedException, SQLException {
        return switch (part) {
            case CHOOSING -> Choosing.measure();
            case PROMISING -> {
                sites().load(new TpchData(TPCH_SCALE));
                yield Promising.measure(sites());
            }
            case PLANNING -> Planning.measure(sites());
            case BALANCING -> Balancing.measure(sites());
            case TRADING -> trading();
        };
    }

    private List<Figure> trading() throws IOException, InterruptedException, SQLException {
        try (DelayedLinks links = new DelayedLinks(Trading.ROUND_TRIP)) {
            Trading trading = new Trading(ScratchFederation.startBehind(links), links);
            List<Figure> figures = trading.measure();
            if (plot != null) {
                Files.writeString(plot, trading.plot());
            }
            return figures;
        }
    }

    private ScratchFederation sites() throws IOException, InterruptedException {
        if (federation == null) {
            federation = ScratchFederation.start();
        }
        return federation;
    }
}
