package org.agoradb.cli;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.agoradb.bench.Sheet;
import org.agoradb.bench.Testbed;

/** The most resident memory that each site's process has had, at moments of a benchmark. Only Linux tells. */
final class PeakMemory {
    private static final Pattern HIGH_WATER_MARK = Pattern.compile("VmHWM:\\s*(\\d+) kB");

    private final ScratchFederation federation;
    private final Sheet sheet =
            new Sheet("Peak resident memory since the start, in MiB", List.of("when", "site1", "site2", "site3"));

    PeakMemory(ScratchFederation federation) {
        this.federation = federation;
    }

    void read(String moment) throws IOException {
        List<String> cells = new ArrayList<>(List.of(moment));
        for (int site = 1; site <= Testbed.SITES; site++) {
            Optional<Path> status = federation
                    .site(site)
                    .process()
                    .map(process -> Path.of("/proc/" + process.pid() + "/status"))
                    .filter(Files::exists);
            Matcher peak = HIGH_WATER_MARK.matcher(status.isPresent() ? Files.readString(status.get()) : "");
            cells.add(peak.find() ? String.valueOf(Long.parseLong(peak.group(1)) >> 10) : "unknown");
        }
        sheet.add(cells);
    }

    void print(PrintStream out) {
        sheet.print(out);
    }
}
