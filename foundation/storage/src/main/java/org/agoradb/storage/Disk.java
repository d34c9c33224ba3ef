package org.agoradb.storage;

import java.io.File;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;

/**
 * What a data folder lies on.
 *
 * @param protocol the name by which Derby knows it
 * @param hasRoom whether it has more space than is kept back for what a site must write even to read, delete and recover
 */
record Disk(String protocol, BooleanSupplier hasRoom) {
    private static final long RESERVE_BYTES = 64 << 20;

    /** A small disk keeps back at most this part of itself. */
    private static final int RESERVE_SHARE = 4;

    static Disk under(Path folder) {
        File file = folder.toFile();
        return new Disk(
                "directory",
                () -> file.getUsableSpace() >= Math.min(RESERVE_BYTES, file.getTotalSpace() / RESERVE_SHARE));
    }
}
