package org.agoradb.ledger;

import com.google.protobuf.ByteString;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.LedgerBatch;
import org.agoradb.proto.LedgerEntry;
import org.agoradb.proto.LedgerTotals;
import org.agoradb.proto.PaymentTally;
import org.agoradb.proto.Remittance;
import org.agoradb.storage.Records;

/** The entries that are on disk: the latest in batches, and the rest as totals. Each change is one record's write. */
final class Journal {
    private static final String TOTALS = "totals";

    private final SiteId self;
    private final Records records;
    private final int kept;
    private final NavigableMap<Long, List<LedgerEntry>> batches = new TreeMap<>();
    private LedgerTotals folded;

    /** It keeps at least {@code kept} entries one by one, and about a quarter more at most. */
    Journal(SiteId self, Records records, int kept) {
        this.self = self;
        this.records = records;
        this.kept = kept;
        Map<String, ByteString> stored = new HashMap<>(records.all());
        folded = Records.parse(
                LedgerTotals.parser(), Objects.requireNonNullElse(stored.remove(TOTALS), ByteString.EMPTY));
        stored.forEach((number, batch) -> batches.put(
                Long.valueOf(number), Records.parse(LedgerBatch.parser(), batch).getEntriesList()));
        dropFolded();
    }

    synchronized void append(List<LedgerEntry> entries) {
        long number = (batches.isEmpty() ? folded.getLastBatch() : batches.lastKey()) + 1;
        records.put(
                Long.toString(number),
                LedgerBatch.newBuilder().addAllEntries(entries).build().toByteString());
        batches.put(number, entries);
    }

    synchronized void fold() {
        int count = batches.values().stream().mapToInt(List::size).sum();
        if (count <= kept + kept / 4) {
            return;
        }
        Totals totals = new Totals(self, folded);
        long last = folded.getLastBatch();
        for (Map.Entry<Long, List<LedgerEntry>> batch : batches.entrySet()) {
            count -= batch.getValue().size();
            if (count < kept) {
                break;
            }
            batch.getValue().forEach(totals::add);
            last = batch.getKey();
        }
        LedgerTotals more = totals.encode(last);
        records.put(TOTALS, more.toByteString());
        folded = more;
        dropFolded();
    }

    synchronized List<LedgerEntry> entries() {
        return batches.tailMap(folded.getLastBatch(), false).values().stream()
                .flatMap(List::stream)
                .toList();
    }

    synchronized Totals totals() {
        Totals totals = new Totals(self, folded);
        entries().forEach(totals::add);
        return totals;
    }

    /** The payments to a site that follow a sequence number. */
    synchronized Remittance remittance(SiteId payee, long after) {
        return Remittance.newBuilder()
                .setPayer(self.name())
                .setFolded(folded.getPaidOrDefault(payee.name(), PaymentTally.getDefaultInstance()))
                .addAllEntries(entries().stream()
                        .filter(entry -> entry.getPayee().equals(payee.name()) && entry.getSequence() > after)
                        .toList())
                .build();
    }

    private void dropFolded() {
        while (!batches.isEmpty() && batches.firstKey() <= folded.getLastBatch()) {
            records.remove(batches.firstKey().toString());
            batches.pollFirstEntry();
        }
    }
}
