package org.agoradb.daemon;

import com.google.common.io.Resources;
import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.agoradb.core.config.FileErrors;
import org.agoradb.core.error.Problem;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.type.Micros;
import org.agoradb.daemon.identity.Invitations;
import org.agoradb.storage.Storage;

/** A site's files. While it runs, its process holds a lock here, which even {@code kill -9} releases. */
public record SiteFolder(Path path) {
    private static final int LOCK_ATTEMPTS = 10;
    private static final Duration LOCK_PAUSE = Duration.ofMillis(50);

    public boolean exists() {
        return Files.exists(configFile());
    }

    public void requireVacant() {
        if (exists()) {
            throw Problem.BAD_CONFIG.with(path, "it already holds a site");
        }
    }

    public void create(SiteConfig config) throws IOException {
        requireVacant();
        Files.createDirectories(path);
        if (!Files.exists(pricing())) {
            Files.write(
                    pricing(), Resources.toByteArray(Resources.getResource(SiteFolder.class, "load-balancing.toml")));
        }
        Files.writeString(configFile(), ConfigText.of(config));
    }

    public SiteConfig config() {
        if (!exists()) {
            throw Problem.BAD_CONFIG.with(path, "it has no site.toml; agora site init writes one");
        }
        try {
            return SiteConfig.parse(configFile(), Files.readString(configFile()));
        } catch (IOException e) {
            throw Problem.BAD_CONFIG.with(configFile(), FileErrors.describe(e));
        }
    }

    public Path configFile() {
        return path.resolve("site.toml");
    }

    public Path pricing() {
        return path.resolve("pricing.toml");
    }

    public Path quality() {
        return path.resolve("quality.toml");
    }

    public Path requests() {
        return path.resolve("requests.bin");
    }

    public Path log() {
        return path.resolve("site.log");
    }

    public Path flinkLog() {
        return path.resolve("flink.log");
    }

    public Invitations invitations() {
        return new Invitations(path.resolve("invitations"));
    }

    Path data() {
        return path.resolve("data");
    }

    /** Sets a stopped site's clock back to the machine's. Rows that it dated later keep their values and lose their history. */
    public void resetClock() {
        if (!Files.isDirectory(data())) {
            throw Problem.BAD_CONFIG.with(path, "no site has run in it");
        }
        try (Storage storage = Storage.open(data())) {
            storage.resetClock(new Timestamp(Micros.of(Instant.now())));
        }
    }

    /** Whether another process runs this site. */
    public boolean isInUse() throws IOException {
        try (FileChannel file = openLock()) {
            return !tryLock(file, true);
        }
    }

    /** The process that runs this site, from the time that it has its port. */
    public Optional<ProcessHandle> process() throws IOException {
        try {
            Long pid = Longs.tryParse(Files.readString(pidFile()).strip());
            return pid != null && isInUse() ? ProcessHandle.of(pid) : Optional.empty();
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    /** Claims the folder for this process, until the result is closed. */
    Closeable lock() throws IOException {
        FileChannel file = openLock();
        // A command that only asks whether the site is running holds the lock for a moment.
        for (int attempt = 1; !tryLock(file, false); attempt++) {
            if (attempt == LOCK_ATTEMPTS) {
                file.close();
                throw Problem.CANNOT_START.with(path + " is in use: its site is already running");
            }
            Uninterruptibles.sleepUninterruptibly(LOCK_PAUSE);
        }
        Files.deleteIfExists(pidFile());
        return () -> {
            try (file) {
                Files.deleteIfExists(pidFile());
            }
        };
    }

    void writePid() throws IOException {
        Files.writeString(pidFile(), ProcessHandle.current().pid() + "\n");
    }

    private Path pidFile() {
        return path.resolve("site.pid");
    }

    private FileChannel openLock() throws IOException {
        return FileChannel.open(
                path.resolve("site.lock"),
                StandardOpenOption.CREATE,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE);
    }

    private static boolean tryLock(FileChannel file, boolean shared) throws IOException {
        try {
            return file.tryLock(0, Long.MAX_VALUE, shared) != null;
        } catch (OverlappingFileLockException heldInThisProcess) {
            return false;
        }
    }
}
