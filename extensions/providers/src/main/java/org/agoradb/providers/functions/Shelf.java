package org.agoradb.providers.functions;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.wire.RoutineCodec;
import org.agoradb.proto.KeptRoutine;
import org.agoradb.proto.SignedCode;
import org.agoradb.storage.Records;

/** The modules that this site has published or fetched, on disk by digest, and the routines for which it has them. */
public final class Shelf {
    private final Records routines;
    private final Records modules;
    private final Map<Routine, KeptRoutine> kept = new ConcurrentHashMap<>();

    public Shelf(Records routines, Records modules) {
        this.routines = routines;
        this.modules = modules;
        routines.all().values().stream()
                .map(record -> Records.parse(KeptRoutine.parser(), record))
                .forEach(record -> kept.put(RoutineCodec.decode(record.getRoutine()), record));
    }

    Set<Routine> routines() {
        return Set.copyOf(kept.keySet());
    }

    boolean has(Routine routine) {
        return kept.containsKey(routine);
    }

    /** With the seal that it came with, if any. */
    synchronized Optional<SignedCode> get(Routine routine) {
        return Optional.ofNullable(kept.get(routine))
                .flatMap(record -> modules.get(routine.code().digest()).map(module -> {
                    SignedCode.Builder code = SignedCode.newBuilder().setModule(module);
                    return (record.hasSeal() ? code.setSeal(record.getSeal()) : code).build();
                }));
    }

    synchronized void put(Routine routine, SignedCode code) {
        KeptRoutine.Builder record = KeptRoutine.newBuilder().setRoutine(RoutineCodec.encode(routine));
        if (code.hasSeal()) {
            record.setSeal(code.getSeal());
        }
        modules.put(routine.code().digest(), code.getModule());
        routines.put(routine.hash().toString(), record.build().toByteString());
        kept.put(routine, record.build());
    }

    synchronized void remove(Routine routine) {
        kept.remove(routine);
        routines.remove(routine.hash().toString());
        if (kept.keySet().stream()
                .noneMatch(other -> other.code().digest().equals(routine.code().digest()))) {
            modules.remove(routine.code().digest());
        }
    }
}
