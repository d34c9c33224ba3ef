package org.agoradb.sitemanager.routine;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.plan.Task;
import org.agoradb.sitemanager.engine.Workspace;

/** The functions of one task, which its workspace can call until this is closed. */
public final class Hires implements AutoCloseable {
    private final Map<Routine, Hire> hired = new ConcurrentHashMap<>();
    private final Sandboxes sandboxes;
    private Runnable disconnect = () -> {};

    public Hires(Sandboxes sandboxes) {
        this.sandboxes = sandboxes;
    }

    public void open(Task task, Workspace workspace, Runnable check) {
        task.routines().forEach(routine -> hired.put(routine, sandboxes.hire(routine, check)));
        if (!hired.isEmpty()) {
            disconnect = workspace.connect(hired);
        }
    }

    public void stop(AgoraException failure) {
        hired.values().forEach(hire -> hire.stop(failure));
    }

    @Override
    public void close() {
        disconnect.run();
        hired.values().forEach(Hire::close);
    }
}
