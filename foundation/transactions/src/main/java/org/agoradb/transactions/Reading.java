package org.agoradb.transactions;

import java.util.function.Predicate;
import org.agoradb.core.id.FragmentId;
import org.agoradb.storage.Stamp;

/**
 * The rows of one fragment that a query reads.
 *
 * @param writtenBy whether a stamp has created or deleted any of them
 */
public record Reading(FragmentId fragment, Predicate<Stamp> writtenBy) {
    public static Reading whole(FragmentId fragment) {
        return new Reading(fragment, any -> true);
    }
}
