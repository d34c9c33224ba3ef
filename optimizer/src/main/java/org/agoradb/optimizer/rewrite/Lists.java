package org.agoradb.optimizer.rewrite;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** Two list operations that planning needs at every turn. Neither result should be changed. */
public final class Lists {
    private Lists() {}

    public static <T> List<T> join(Collection<? extends T> first, Collection<? extends T> second) {
        List<T> both = new ArrayList<>(first);
        both.addAll(second);
        return both;
    }

    /** As a stream would, but with far fewer frames on the stack of a recursion. */
    public static <A, B> List<B> map(Collection<? extends A> items, Function<A, ? extends B> change) {
        List<B> changed = new ArrayList<>(items.size());
        for (A item : items) {
            changed.add(change.apply(item));
        }
        return changed;
    }
}
