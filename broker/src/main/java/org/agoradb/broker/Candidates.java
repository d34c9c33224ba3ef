package org.agoradb.broker;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.plan.Task;
import org.agoradb.yellowpages.Directory;
import org.agoradb.yellowpages.Member;

/** Whom to ask about which tasks. */
public record Candidates(Directory directory) {
    private static final int MOST_OTHERS = 8;

    /**
     * For each site but those left out, its tasks. Others than the holders are asked only if there is something that
     * they could take: first those with an offer for this site, then the least loaded. Those that a function names are asked besides. A contractor is offered the holders' tasks too.
     */
    Map<SiteId, List<Task>> of(List<Task> tasks, Collection<String> except) {
        Set<SiteId> needed = holders(tasks);
        needed.add(directory.self());
        tasks.stream()
                .flatMap(task -> task.routines().stream())
                .flatMap(routine ->
                        Stream.concat(Stream.of(routine.licence().publisher()), routine.licence().trusted().stream()))
                .distinct()
                .filter(directory::isUp)
                .limit(MOST_OTHERS)
                .forEach(needed::add);
        Map<SiteId, List<Task>> asked = new TreeMap<>();
        needed.forEach(site -> asked.put(
                site, tasks.stream().filter(task -> task.canRunAt(site)).toList()));
        int others = 0;
        for (Member member : offersFirst(idlestFirst(except))) {
            boolean resells = member.contractor() && !member.site().equals(directory.self());
            List<Task> own = tasks.stream()
                    .filter(task -> resells ? task.permits(member.site()) : task.canRunAt(member.site()))
                    .toList();
            if (needed.contains(member.site()) || (!own.isEmpty() && others++ < MOST_OTHERS)) {
                asked.put(member.site(), own);
            }
        }
        asked.entrySet()
                .removeIf(entry -> entry.getValue().isEmpty()
                        || except.contains(entry.getKey().name()));
        return asked;
    }

    /** The least loaded other site that could run a task. */
    public Optional<SiteId> idlest(Task task, Collection<String> except) {
        return idlestFirst(except).stream()
                .map(Member::site)
                .filter(site -> !site.equals(directory.self()) && task.canRunAt(site))
                .findFirst();
    }

    static Set<SiteId> holders(List<Task> tasks) {
        return tasks.stream().flatMap(task -> task.holders().stream()).collect(Collectors.toCollection(HashSet::new));
    }

    /** Otherwise in the order given. */
    static List<Member> offersFirst(List<Member> members) {
        return members.stream().sorted(comparing(member -> !member.hasOffer())).toList();
    }

    private List<Member> idlestFirst(Collection<String> except) {
        return directory.members().stream()
                .filter(member -> member.up() && !except.contains(member.site().name()))
                .sorted(comparingDouble(Member::load))
                .toList();
    }
}
