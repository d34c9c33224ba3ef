package org.agoradb.core.plan;

import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A query cut into tasks.
 *
 * @param tasks in order of stride; the last gives the query's rows
 */
public record StridedPlan(List<Task> tasks) {
    /** The groups of tasks that can run side by side, first to last. */
    public List<List<Task>> strides() {
        return List.copyOf(tasks.stream()
                .collect(Collectors.groupingBy(Task::stride, TreeMap::new, Collectors.toList()))
                .values());
    }

    /** Whether a materialized view stands in for part of it. */
    public boolean readsStandIn() {
        return tasks.stream().anyMatch(task -> task.eligibility().standsIn());
    }

    public Task last() {
        return tasks.get(tasks.size() - 1);
    }
}
