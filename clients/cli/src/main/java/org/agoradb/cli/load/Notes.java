package org.agoradb.cli.load;

import java.io.PrintWriter;
import java.util.HashSet;
import java.util.Set;

/** Tells the user what the loader decided for them, once for each subject, however often a file is read. */
final class Notes {
    private final PrintWriter out;
    private final Set<String> subjects = new HashSet<>();

    Notes(PrintWriter out) {
        this.out = out;
    }

    void add(String place, String decision) {
        add(place + decision, place, decision);
    }

    void add(String subject, String place, String decision) {
        if (subjects.add(subject)) {
            out.println("NOTE: " + place + ": " + decision);
            out.flush();
        }
    }
}
