package org.agoradb.reading;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Tells the user what the loader decided for them, once for each subject, however often a file is read. */
public final class Notes {
    private final Consumer<String> out;
    private final Set<String> subjects = ConcurrentHashMap.newKeySet();

    public Notes(Consumer<String> out) {
        this.out = out;
    }

    public void add(String place, String decision) {
        add(place + decision, place, decision);
    }

    void add(String subject, String place, String decision) {
        if (subjects.add(subject)) {
            out.accept(place + ": " + decision);
        }
    }
}
