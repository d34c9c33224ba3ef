package org.agoradb.optimizer.bind;

import java.util.ArrayList;
import java.util.List;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.RowPattern.Step;
import org.agoradb.optimizer.syntax.From.Term;
import org.agoradb.optimizer.syntax.Limit;

/** Turns a row pattern into steps, and numbers its variables in the order in which they appear. */
final class PatternProgram {
    final List<String> variables = new ArrayList<>();
    final List<Step> steps = new ArrayList<>();
    private int terms;

    PatternProgram(Term pattern) {
        if (mayBeEmpty(pattern)) {
            throw Problem.NOT_SUPPORTED.with("a pattern that can match no row at all");
        }
        add(pattern);
    }

    private static boolean mayBeEmpty(Term term) {
        if (term instanceof Term.Sequence sequence) {
            return sequence.parts().stream().allMatch(PatternProgram::mayBeEmpty);
        } else if (term instanceof Term.Choice choice) {
            return choice.options().stream().anyMatch(PatternProgram::mayBeEmpty);
        }
        return term instanceof Term.Repeated repeated && (repeated.least() == 0 || mayBeEmpty(repeated.body()));
    }

    private void add(Term term) {
        if (term instanceof Term.Variable variable) {
            Limit.PATTERN.check(++terms);
            if (!variables.contains(variable.name())) {
                variables.add(variable.name());
            }
            steps.add(Step.taking(variables.indexOf(variable.name()), steps.size() + 1));
        } else if (term instanceof Term.Sequence sequence) {
            sequence.parts().forEach(this::add);
        } else if (term instanceof Term.Choice choice) {
            choose(choice.options());
        } else {
            repeat((Term.Repeated) term);
        }
    }

    private void choose(List<Term> options) {
        List<Integer> exits = new ArrayList<>();
        for (Term option : options.subList(0, options.size() - 1)) {
            int fork = reserve();
            add(option);
            exits.add(reserve());
            steps.set(fork, Step.fork(fork + 1, steps.size()));
        }
        add(options.get(options.size() - 1));
        exits.forEach(exit -> steps.set(exit, Step.fork(steps.size(), steps.size())));
    }

    private void repeat(Term.Repeated term) {
        Limit.PATTERN.check(++terms);
        for (int time = 0; time < term.least(); time++) {
            add(term.body());
        }
        List<Integer> forks = new ArrayList<>();
        for (int time = term.least(); time < term.most().orElse(term.least() + 1); time++) {
            forks.add(reserve());
            add(term.body());
        }
        if (term.most().isEmpty()) {
            steps.add(Step.fork(forks.get(0), forks.get(0)));
        }
        int end = steps.size();
        forks.forEach(fork -> steps.set(fork, term.greedy() ? Step.fork(fork + 1, end) : Step.fork(end, fork + 1)));
    }

    /** A step whose targets are not known yet. */
    private int reserve() {
        steps.add(Step.fork(0, 0));
        return steps.size() - 1;
    }
}
