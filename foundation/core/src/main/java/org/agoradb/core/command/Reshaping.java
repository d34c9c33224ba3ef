package org.agoradb.core.command;

import java.util.List;
import java.util.Optional;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.schema.Copy;

/** A change to a table's fragments, which it names by number, or to where they are held. */
public sealed interface Reshaping {
    /** A copy at the destination becomes the fragment itself. */
    record Move(int fragment, SiteId to) implements Reshaping {}

    /** Makes a copy, or changes the terms of the one at that site. */
    record AddCopy(int fragment, Copy copy) implements Reshaping {}

    record DropCopy(int fragment, SiteId at) implements Reshaping {}

    /** Makes a copy the owner, even if the owner does not answer. */
    record Promote(int fragment, SiteId at) implements Reshaping {}

    /** {@code at} is the least key of the upper half; without it the halves are about equal. */
    record Split(int fragment, Optional<Object> at) implements Reshaping {}

    /** Joins neighbours, at the owner of the first that is named. */
    record Coalesce(List<Integer> fragments) implements Reshaping {}
}
