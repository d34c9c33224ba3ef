package org.agoradb.catalog;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.schema.FragmentStatistics;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.wire.SchemaCodec;
import org.agoradb.proto.StatisticsSpec;
import org.agoradb.storage.Records;

/** The statistics last measured of each fragment at a site. */
final class Measurements {
    private final Records records;
    private final Map<String, FragmentStatistics> measured = new ConcurrentHashMap<>();

    Measurements(Records records) {
        this.records = records;
        records.all()
                .forEach((name, record) ->
                        measured.put(name, SchemaCodec.decode(Records.parse(StatisticsSpec.parser(), record))));
    }

    void put(FragmentId fragment, FragmentStatistics statistics) {
        records.put(name(fragment), SchemaCodec.encode(statistics).toByteString());
        measured.put(name(fragment), statistics);
    }

    void remove(FragmentId fragment) {
        if (measured.remove(name(fragment)) != null) {
            records.remove(name(fragment));
        }
    }

    FragmentStatistics last(FragmentId fragment) {
        return measured.getOrDefault(name(fragment), FragmentStatistics.EMPTY);
    }

    /** The last measurement, scaled to the rows that there are now. */
    FragmentStatistics current(FragmentId fragment, TableDefinition table, long rows) {
        FragmentStatistics last = last(fragment);
        if (last.rows() == 0) {
            long width = table.columns().stream()
                    .mapToLong(column -> column.type().typicalBytes())
                    .sum();
            return new FragmentStatistics(rows, rows * width, Map.of());
        }
        return last.rows() == rows
                ? last
                : new FragmentStatistics(rows, Math.round((double) last.bytes() * rows / last.rows()), last.columns());
    }

    private static String name(FragmentId fragment) {
        return fragment.table() + "/" + fragment.number();
    }
}
