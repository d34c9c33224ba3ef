package org.agoradb.transactions;

import com.google.protobuf.ByteString;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.TableId;

/**
 * A change to definitions, which the protocol carries without reading.
 *
 * @param tables nobody else may amend these meanwhile, nor write to them unless it names fragments
 * @param fragments those that change hands, which nobody may write to meanwhile
 * @param names nobody else may amend these, or a name within them, meanwhile; each is a path such as [schema, table]
 */
public record Amendment(Set<TableId> tables, Set<FragmentId> fragments, Set<List<String>> names, ByteString change) {
    boolean concerns(FragmentId fragment) {
        return fragments.isEmpty() ? tables.contains(fragment.table()) : fragments.contains(fragment);
    }

    boolean clashesWith(Amendment other) {
        return !Collections.disjoint(tables, other.tables)
                || names.stream().anyMatch(mine -> other.names.stream().anyMatch(theirs -> nested(mine, theirs)));
    }

    private static boolean nested(List<String> one, List<String> other) {
        int shared = Math.min(one.size(), other.size());
        return one.subList(0, shared).equals(other.subList(0, shared));
    }
}
