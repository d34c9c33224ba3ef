package org.agoradb.streams.log;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.proto.StreamEntry;
import org.jspecify.annotations.Nullable;

/** A log's files. Each is named for its first entry and holds whole appends, as frames of a length, a checksum and an entry. One thread writes, and any read. */
final class Segments implements AutoCloseable {
    /** What comes before the first entry. */
    static final StreamEntry NOTHING = StreamEntry.newBuilder()
            .setHighestBefore(Long.MIN_VALUE)
            .setHighest(Long.MIN_VALUE)
            .setFloor(Long.MIN_VALUE)
            .build();

    private static final long SEGMENT_BYTES = 16 << 20;
    private static final int LARGEST_FRAME = 8 << 20;
    private static final int HEADER_BYTES = 2 * Integer.BYTES;
    private static final String SUFFIX = ".log";

    private final Path folder;
    private final NavigableSet<Long> firsts = new ConcurrentSkipListSet<>();
    private @Nullable FileOutputStream out;
    private StreamEntry last = NOTHING;
    private long bytes;
    private long openedAt;

    Segments(Path folder) throws IOException {
        this.folder = Files.createDirectories(folder);
        Durably.list(requireNonNull(folder.getParent()));
        try (Stream<Path> files = Files.list(folder)) {
            files.map(file -> file.getFileName().toString())
                    .filter(name -> name.matches("\\d{19}\\.log"))
                    .forEach(name -> firsts.add(Long.valueOf(name.replace(SUFFIX, ""))));
        }
    }

    StreamEntry last() {
        return last;
    }

    /** The index of the first entry that is kept, or that will be. */
    long first() {
        return requireNonNullElse(firsts.ceiling(0L), 1L);
    }

    /** Cuts off every entry past {@code keep}, and whatever a crash left unfinished. It tells of the appends in the last file. */
    void recover(long keep, Consumer<StreamEntry> appends) throws IOException {
        close();
        last = NOTHING;
        while (!firsts.isEmpty() && !recoverLast(keep, appends)) {
            Files.delete(file(requireNonNull(firsts.pollLast())));
        }
    }

    private boolean recoverLast(long keep, Consumer<StreamEntry> appends) throws IOException {
        Path file = file(firsts.last());
        bytes = 0;
        try (DataInputStream in = open(firsts.last())) {
            long read = 0;
            for (Optional<StreamEntry> entry = frame(in);
                    entry.isPresent() && entry.get().getIndex() <= keep;
                    entry = frame(in)) {
                openedAt = read == 0 ? entry.get().getStamp() : openedAt;
                read += HEADER_BYTES + entry.get().getSerializedSize();
                if (!entry.get().getMore()) {
                    last = entry.get();
                    bytes = read;
                    appends.accept(last);
                }
            }
            if (keep == Long.MAX_VALUE && frame(in).isPresent()) {
                throw damaged();
            }
        }
        try (RandomAccessFile cut = new RandomAccessFile(file.toFile(), "rw")) {
            cut.setLength(bytes);
            cut.getFD().sync();
        }
        return bytes > 0;
    }

    /** Returns once they are on disk. A file covers at most {@code span} of stamps, so that old events can be dropped. */
    void write(List<StreamEntry> entries, long span) throws IOException {
        ByteArrayDataOutput frames = ByteStreams.newDataOutput();
        for (StreamEntry entry : entries) {
            if (firsts.isEmpty()
                    || (!last.getMore() && (bytes >= SEGMENT_BYTES || entry.getStamp() - openedAt > span))) {
                flush(frames);
                frames = ByteStreams.newDataOutput();
                begin(entry);
            }
            byte[] encoded = entry.toByteArray();
            frames.writeInt(encoded.length);
            frames.writeInt(checksum(encoded));
            frames.write(encoded);
            bytes += HEADER_BYTES + encoded.length;
            last = entry;
        }
        flush(frames);
    }

    private void begin(StreamEntry first) throws IOException {
        close();
        Files.createFile(file(first.getIndex()));
        Durably.list(folder);
        firsts.add(first.getIndex());
        bytes = 0;
        openedAt = first.getStamp();
    }

    private void flush(ByteArrayDataOutput frames) throws IOException {
        byte[] written = frames.toByteArray();
        if (written.length > 0) {
            if (out == null) {
                out = new FileOutputStream(file(firsts.last()).toFile(), true);
            }
            out.write(written);
            out.getChannel().force(false);
        }
    }

    /** Deletes the files whose entries are all older than a stamp. */
    void forget(long before) throws IOException {
        for (Long second = firsts.higher(first());
                second != null
                        && opening(second)
                                .filter(entry -> entry.getStamp() < before)
                                .isPresent();
                second = firsts.higher(first())) {
            Files.delete(file(requireNonNull(firsts.pollFirst())));
        }
    }

    /** The first entry of the last file before which every event is earlier than a time, or else of the first file. */
    long seek(long time) throws IOException {
        List<Long> all = List.copyOf(firsts);
        int low = 0;
        for (int high = all.size() - 1; low < high; ) {
            int middle = (low + high + 1) / 2;
            if (opening(all.get(middle))
                    .filter(entry -> entry.getHighestBefore() < time)
                    .isPresent()) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return all.isEmpty() ? 1 : all.get(low);
    }

    /** A file's first entry, if that is there. */
    Optional<StreamEntry> opening(long first) throws IOException {
        try (DataInputStream in = open(first)) {
            return frame(in);
        } catch (FileNotFoundException dropped) {
            return Optional.empty();
        }
    }

    /** Reads entries that are on disk. Reading one after another is quick. */
    final class Reader implements AutoCloseable {
        private @Nullable DataInputStream in;
        private long next;

        /** Empty if it is no longer kept. */
        Optional<StreamEntry> read(long index) throws IOException {
            try {
                if (in == null || index != next || firsts.contains(index)) {
                    close();
                    next = requireNonNullElse(firsts.floor(index), 0L);
                    in = open(next);
                    for (; next < index; next++) {
                        in.skipNBytes(in.readInt() + (long) Integer.BYTES);
                    }
                }
            } catch (FileNotFoundException dropped) {
                return Optional.empty();
            }
            next++;
            return Optional.of(
                    frame(in).filter(entry -> entry.getIndex() == index).orElseThrow(Segments.this::damaged));
        }

        @Override
        public void close() throws IOException {
            if (in != null) {
                in.close();
                in = null;
            }
        }
    }

    /** Empty at the end, and for a frame that is torn. */
    private static Optional<StreamEntry> frame(DataInputStream in) throws IOException {
        ByteBuffer header = ByteBuffer.wrap(in.readNBytes(HEADER_BYTES));
        int length = header.remaining() == HEADER_BYTES ? header.getInt() : 0;
        if (length <= 0 || length > LARGEST_FRAME) {
            return Optional.empty();
        }
        byte[] encoded = in.readNBytes(length);
        return checksum(encoded) == header.getInt() ? Optional.of(StreamEntry.parseFrom(encoded)) : Optional.empty();
    }

    private static int checksum(byte[] encoded) {
        CRC32C sum = new CRC32C();
        sum.update(encoded);
        return (int) sum.getValue();
    }

    private DataInputStream open(long first) throws FileNotFoundException {
        return new DataInputStream(
                new BufferedInputStream(new FileInputStream(file(first).toFile()), 1 << 16));
    }

    private Path file(long first) {
        return folder.resolve(String.format(Locale.ROOT, "%019d", first) + SUFFIX);
    }

    private AgoraException damaged() {
        return Problem.STORAGE_FAILED.with("the log in " + folder + " is damaged");
    }

    @Override
    public void close() throws IOException {
        if (out != null) {
            out.close();
            out = null;
        }
    }
}
