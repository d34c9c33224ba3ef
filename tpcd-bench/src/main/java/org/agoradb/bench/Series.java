package org.agoradb.bench;

import java.util.List;

/** One engine's trials, one for each query. */
record Series(Engine engine, List<Trial> trials) {
    boolean all(Trial.Verdict verdict) {
        return trials.stream().allMatch(trial -> trial.verdict() == verdict);
    }

    boolean none(Trial.Verdict verdict) {
        return trials.stream().noneMatch(trial -> trial.verdict() == verdict);
    }

    List<Trial> answered() {
        return trials.stream().filter(Trial::isAnswered).toList();
    }

    Trial of(TpchQuery query) {
        return trials.stream()
                .filter(trial -> trial.query().equals(query))
                .findFirst()
                .orElseThrow();
    }
}
