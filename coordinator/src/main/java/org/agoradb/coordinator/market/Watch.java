package org.agoradb.coordinator.market;

import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.agoradb.coordinator.quality.Coverage;
import org.agoradb.coordinator.quality.Forecast;
import org.agoradb.coordinator.quality.Goals;
import org.agoradb.coordinator.quality.Monitor;
import org.agoradb.coordinator.quality.Rules;
import org.agoradb.coordinator.quality.Standing;
import org.agoradb.coordinator.quality.Stillness;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Durations;
import org.agoradb.proto.Course;
import org.agoradb.proto.Origin;

/** Looks at a running attempt now and then, on the thread that waits for its rows, and acts on what it finds. */
final class Watch implements Runnable {
    private static final Duration WITH_RULES = Duration.ofMillis(100);
    private static final Duration WITHOUT_RULES = Duration.ofMillis(500);

    /** After so long, a silent site's work goes to any other that will take it. */
    private static final Duration SUSPECTED_AFTER = Duration.ofSeconds(3);

    /** After so long, the query fails rather than wait. */
    private static final Duration LOST_AFTER = Duration.ofSeconds(10);

    /**
     * The ways to start again. An auction is held while the attempt runs on, and its deal, if it has one, is awarded once
     * the attempt has failed. None is held after the first row.
     */
    interface Remedies {
        boolean reauction(UnaryOperator<Bans> more);

        /** Gives the coverage that is to be had instead. */
        Optional<Coverage> addFragment(Coverage running, Coverage forecast, Set<SiteId> silent);

        /** No later auction for the query is to ask this site. */
        void giveUp(SiteId site);
    }

    private final Attempt attempt;
    private final Run run;
    private final Rules rules;
    private final Soundings soundings;
    private final Remedies remedies;
    private final Coverage coverage;
    private final Course.Builder course;
    private final Stillness stillness = new Stillness();
    private final Set<Rules.Key> fired = new HashSet<>();
    private final Set<SiteId> suspected = new HashSet<>();
    private final Set<TaskId> stalled = new HashSet<>();

    Watch(Attempt attempt, Run run, Rules rules, Soundings soundings, Remedies remedies) {
        this.attempt = attempt;
        this.run = run;
        this.rules = rules;
        this.soundings = soundings;
        this.remedies = remedies;
        Coverage bought = attempt.purchase().coverage();
        this.coverage =
                bought.missing().isEmpty() ? Coverage.of(attempt.purchase().plan(), bought.unions()) : bought;
        Origin origin = run.origin();
        this.course = Course.newBuilder().setQuery(origin.getQuery()).setHome(origin.getHome());
    }

    static Duration period(Rules rules) {
        return rules.rules().isEmpty() ? WITHOUT_RULES : WITH_RULES;
    }

    /** Throws if the attempt is to end. */
    @Override
    public void run() {
        if (soundings.listen()) {
            Standing standing = new Standing(
                    soundings.monitors(run.elapsed().minus(run.begun())),
                    run.attempts(),
                    run.begun(),
                    run.elapsed(),
                    attempt.purchase().deal().delay(),
                    run.firstRow(),
                    coverage);
            if (!rules.rules().isEmpty()) {
                Goals goals = run.terms().goals();
                Forecast forecast = Forecast.of(standing, goals);
                rules.due(standing, forecast, goals, fired).forEach(firing -> fire(firing, forecast));
            }
            checkSilences();
            checkStall(standing);
        }
        soundings.ask(course.build());
    }

    private void fire(Rules.Firing firing, Forecast forecast) {
        fired.add(firing.key());
        Monitor late = firing.task();
        if (firing.failure().isPresent()) {
            note(late, firing + ": its condition failed: " + firing.failure().get());
            return;
        }
        switch (firing.rule().action()) {
            case ABORT ->
                throw Problem.ABORTED_BY_RULE
                        .with(firing + ", as task " + late.task().id() + " at "
                                + late.bid().performer() + " was " + late.stage())
                        .hint("The rule is in the quality.toml of " + course.getHome() + ".");
            case COMPRESS -> {
                course.addCompressed(late.task().id().number());
                note(late, firing + ": compressed its rows");
            }
            case PRIORITY -> {
                if (course.getPriority() != firing.rule().priority()) {
                    course.setPriority(firing.rule().priority());
                    note(late, firing + ": set the priority to " + course.getPriority());
                }
            }
            case REAUCTION -> move(late, firing.toString());
            case ADD_FRAGMENT -> addFragment(firing, forecast);
        }
    }

    private void addFragment(Rules.Firing firing, Forecast forecast) {
        Monitor late = firing.task();
        Optional<Coverage> next =
                remedies.addFragment(coverage, forecast.coverage(), soundings.silentFor(Soundings.QUIET));
        if (next.isEmpty()) {
            note(late, firing + ": found no fragment to add");
            return;
        }
        note(
                late,
                firing + ": added "
                        + Sets.difference(
                                        coverage.missing().keySet(),
                                        next.get().missing().keySet())
                                .stream()
                                .map(coverage::name)
                                .collect(Collectors.joining(", ")));
        throw superseded(late.bid().performer());
    }

    private void checkSilences() {
        Set<SiteId> silent = soundings.silentFor(SUSPECTED_AFTER);
        if (suspected.addAll(silent)) {
            boolean moved = remedies.reauction(bans -> bans.silent(soundings.silentFor(Soundings.QUIET)));
            silent.forEach(site -> run.note(
                    Optional.empty(),
                    Optional.of(site),
                    "silent for " + Durations.format(SUSPECTED_AFTER) + outcome(moved)));
            if (moved) {
                throw superseded(silent.iterator().next());
            }
        }
        for (SiteId site : soundings.silentFor(LOST_AFTER)) {
            remedies.giveUp(site);
            throw Problem.UNREACHABLE.with(site, "it has been silent for " + Durations.format(LOST_AFTER));
        }
    }

    private void checkStall(Standing standing) {
        for (Monitor suspect : stillness.suspects(standing)) {
            if (standing.firstRow().isEmpty() && stalled.add(suspect.task().id())) {
                move(suspect, "stalled while " + suspect.stage());
            }
        }
    }

    private void move(Monitor late, String cause) {
        SiteId site = late.bid().performer();
        boolean moved = remedies.reauction(bans -> switch (late.stage()) {
            case SILENT -> bans.silent(soundings.silentFor(Soundings.QUIET));
            case WAITING -> bans.fromTakingRows(site, "its inputs were late");
            default -> bans.fromWorkLike(late.task(), site, "it was late");
        });
        note(late, cause + outcome(moved));
        if (moved) {
            throw superseded(site);
        }
    }

    private void note(Monitor task, String what) {
        run.note(Optional.of(task.task()), Optional.of(task.bid().performer()), what);
    }

    private static String outcome(boolean moved) {
        return moved ? ": auctioned again" : ": left to run, for want of a better deal";
    }

    private static AgoraException superseded(SiteId site) {
        return Problem.UNREACHABLE.with(site, "its work was given to another");
    }
}
