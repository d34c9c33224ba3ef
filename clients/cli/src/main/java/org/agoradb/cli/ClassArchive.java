package org.agoradb.cli;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;
import org.slf4j.LoggerFactory;

/**
 * The classes that a site loads, kept in the distribution's folder in the form in which the JVM maps them. The first site
 * to stop leaves it there for all later starts. Nothing depends on it but their speed.
 */
final class ClassArchive {
    private static final String RECORDING = "-XX:+RecordDynamicDumpInfo";

    /** Past this the JVM widens its pointers, and may have no archive of its own classes to build on. */
    private static final long LARGEST_HEAP = 31L << 30;

    private final Path folder = Agora.home().resolve("classes");
    private final Path file = folder.resolve(fingerprint() + ".jsa");

    /** An archive serves only the JVM and the very jars that it was made from. */
    private static String fingerprint() {
        Hasher hash =
                Hashing.farmHashFingerprint64().newHasher().putUnencodedChars(System.getProperty("java.vm.version"));
        for (String jar : Splitter.on(File.pathSeparatorChar).split(System.getProperty("java.class.path"))) {
            hash.putUnencodedChars(jar).putLong(new File(jar).lastModified());
        }
        return hash.hash().toString();
    }

    /** The options by which a site uses the archive, or prepares to make it. */
    List<String> options(long heap) {
        if (heap > LARGEST_HEAP || !System.getProperty("java.vm.info").contains("sharing")) {
            return List.of();
        } else if (Files.exists(file)) {
            return List.of("-XX:SharedArchiveFile=" + file, "-Xlog:cds*=off");
        }
        // A JVM that records refuses to start with an agent, or with sharing turned off.
        boolean plain = Stream.of("AGORA_JAVA_OPTS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS")
                .allMatch(name -> Strings.isNullOrEmpty(System.getenv(name)));
        return plain && Files.isWritable(Agora.home()) ? List.of(RECORDING, "-Xlog:cds*=off") : List.of();
    }

    /** Takes a few seconds, in which the JVM does nothing else. */
    void saveIfRecorded() {
        if (!ManagementFactory.getRuntimeMXBean().getInputArguments().contains(RECORDING)) {
            return;
        }
        try (FileChannel lock = FileChannel.open(
                Files.createDirectories(folder).resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            if (lock.tryLock() != null && Files.notExists(file)) {
                save();
            }
        } catch (IOException | JMException | RuntimeException e) {
            LoggerFactory.getLogger(ClassArchive.class)
                    .warn("Later starts will be slower, as {} cannot be written: {}", file, e.toString());
        }
    }

    private void save() throws IOException, JMException {
        try (DirectoryStream<Path> outdated = Files.newDirectoryStream(folder, "*.jsa")) {
            for (Path archive : outdated) {
                Files.delete(archive);
            }
        }
        Path draft = folder.resolve("draft.jsa");
        ManagementFactory.getPlatformMBeanServer()
                .invoke(
                        new ObjectName("com.sun.management:type=DiagnosticCommand"),
                        "vmCds",
                        new Object[] {new String[] {"dynamic_dump", "\"" + draft + "\""}},
                        new String[] {String[].class.getName()});
        // The JVM would crash on an archive of which a power cut had left only the header.
        try (FileChannel written = FileChannel.open(draft)) {
            written.force(true);
        }
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }
}
