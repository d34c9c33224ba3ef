package org.agoradb.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.agoradb.bidder.pricing.Policy;
import org.agoradb.bidder.pricing.Replay;
import org.agoradb.coordinator.quality.Rules;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.id.SiteId;
import org.agoradb.daemon.SiteFolder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "policy",
        description = "Checks a file of prices or quality rules, or tries prices on a site's recent requests.",
        footer = "  agora policy check pricing.toml")
final class PolicyCommand {
    private static final String ROW = "%-10s %9s %15s %14s %11s %10s %15s %15s%n";

    @Command(
            description =
                    "Points at the line and column of a file's first mistake. A name that begins with 'quality' means quality rules.",
            footer = "  agora policy check pricing.toml")
    int check(@Parameters(paramLabel = "FILE") Path file) throws IOException {
        Optional<?> policy = String.valueOf(file.getFileName()).startsWith("quality")
                ? read(file, Rules::parse)
                : read(file, Policy::parse);
        policy.ifPresent(valid -> System.out.println(file + " is valid"));
        return policy.isPresent() ? 0 : 1;
    }

    @Command(
            description = "Shows the work that a site won and what it earned, and what it would have under a file.",
            footer = "  agora policy simulate --dir /tmp/market/site2 cheap.toml")
    int simulate(
            @Option(names = "--dir", required = true, paramLabel = "D", description = "The site's folder.") Path dir,
            @Parameters(paramLabel = "FILE") Path file)
            throws IOException {
        SiteFolder site = new SiteFolder(dir);
        SiteId name = site.config().name();
        Optional<Policy> policy = read(file, Policy::parse);
        if (policy.isEmpty()) {
            return 1;
        }
        Map<String, Replay.Comparison> byWork = Replay.of(site.requests(), policy.get());
        Replay.Comparison total = byWork.values().stream()
                .reduce(Replay.Comparison::plus)
                .orElseThrow(() -> new CommandFailure(name + " has had no requests yet"));
        System.out.printf(
                ROW,
                "work",
                "requests",
                "refused_before",
                "refused_after",
                "won_before",
                "won_after",
                "revenue_before",
                "revenue_after");
        byWork.forEach(PolicyCommand::print);
        print("total", total);
        if (total.untested() > 0) {
            System.err.println("For " + total.untested()
                    + " of the changed prices no rival's price is known, so they win or lose as before.");
        }
        return 0;
    }

    private static void print(String work, Replay.Comparison comparison) {
        Replay.Outcome before = comparison.before();
        Replay.Outcome after = comparison.after();
        System.out.printf(
                ROW,
                work,
                before.requests(),
                before.refused(),
                after.refused(),
                before.won(),
                after.won(),
                before.revenue().credits(),
                after.revenue().credits());
    }

    /** Empty once it has shown a mistake. */
    private static <T> Optional<T> read(Path file, BiFunction<String, String, T> parser) throws IOException {
        if (Files.isDirectory(file)) {
            throw new CommandFailure(file + " is a folder");
        }
        String text = Files.readString(file).replaceFirst("^\uFEFF", "");
        try {
            return Optional.of(parser.apply(file.toString(), text));
        } catch (AgoraException mistake) {
            String place = file + ":" + mistake.line();
            System.err.println(place + ":" + mistake.column()
                    + String.valueOf(mistake.getMessage()).substring(place.length()));
            text.lines().skip(mistake.line() - 1L).findFirst().ifPresent(line -> {
                String shown = line.replaceAll("\\p{Cc}", " ");
                System.err.println(shown + "\n" + " ".repeat(mistake.column() - 1) + "^");
            });
            return Optional.empty();
        }
    }
}
