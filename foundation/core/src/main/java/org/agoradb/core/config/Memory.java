package org.agoradb.core.config;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.agoradb.core.error.AgoraException;

/**
 * All the memory that a site's process may take, and its shares. What the shares leave is for what no limit covers: the
 * JVM's classes, code and stacks, DuckDB's code, and what the system's allocator has yet to give back.
 */
public record Memory(long bytes) {
    private static final long LEAST = 512_000_000;
    private static final long MOST = 1L << 44;
    private static final long USUAL = 4_000_000_000L;

    /** What a site needs before it does any work, outside its heap and in it. */
    private static final long IDLE_PROCESS = 192 << 20;

    private static final long IDLE_HEAP = 64 << 20;
    private static final Pattern SIZE = Pattern.compile("(\\d+(?:\\.\\d+)?)\\s*([kmgt])(i?)b?");

    /** For a site whose owner has not said: 4 GB, or half of a smaller machine or container. */
    public static Memory usual() {
        long machine =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        return new Memory(Math.max(LEAST, Math.min(USUAL, machine / 2)));
    }

    /** The bytes in a size such as {@code 1GB}, {@code 1.5 GiB} or {@code 800m}. */
    public static long size(String text, Function<String, AgoraException> mistake) {
        Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!size.matches()) {
            throw mistake.apply("'" + text + "' is not a size with its unit, such as 800MB or 2GiB");
        }
        double unit = Math.pow(size.group(3).isEmpty() ? 1000 : 1024, "kmgt".indexOf(size.group(2)) + 1);
        return Math.round(Double.parseDouble(size.group(1)) * unit);
    }

    public static Memory parse(String text, Function<String, AgoraException> mistake) {
        long bytes = size(text, mistake);
        if (bytes < LEAST) {
            throw mistake.apply("'" + text + "' is too little memory: a site needs at least 512MB");
        } else if (bytes > MOST) {
            throw mistake.apply("'" + text + "' is more memory than a site can use: the most is 16TiB");
        }
        return new Memory(bytes);
    }

    public long heap() {
        return IDLE_HEAP + percent(20);
    }

    /** For gRPC's buffers. Its windows and the turns of clients' batches are sized to fit. */
    public long network() {
        return percent(10);
    }

    /** The JVM's limit on those buffers, which lie in pooled chunks that are seldom full. Reaching it breaks a connection. */
    public long direct() {
        return percent(18);
    }

    /** For the Arrow batches between tasks. */
    public long batches() {
        return percent(12);
    }

    /** For DuckDB, which spills past it. */
    public long engine() {
        return percent(44);
    }

    private long percent(int share) {
        return (bytes - IDLE_PROCESS - IDLE_HEAP) / 100 * share;
    }
}
