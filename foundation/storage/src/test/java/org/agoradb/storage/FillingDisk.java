package org.agoradb.storage;

import com.google.common.reflect.Reflection;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.derby.impl.io.DirStorageFactory;
import org.apache.derby.io.StorageFile;
import org.apache.derby.io.StorageRandomAccessFile;
import org.apache.derby.io.WritableStorageFactory;

/** Real files for Derby, every write to which fails while a file named {@code full} lies beside the database. */
public final class FillingDisk implements WritableStorageFactory {
    private static final String PROTOCOL = "filling";

    private final DirStorageFactory files = new DirStorageFactory();
    private Path marker = Path.of("full");

    /** It never admits to being short of room, as when another program fills a disk all at once. */
    static Disk unannounced() {
        System.setProperty("derby.subSubProtocol." + PROTOCOL, FillingDisk.class.getName());
        return new Disk(PROTOCOL, () -> true);
    }

    @Override
    public void init(String home, String database, String temporary, String unique) throws IOException {
        files.init(home, database, temporary, unique);
        if (database != null) {
            marker = Path.of(database).resolveSibling("full");
        }
    }

    @Override
    public StorageFile newStorageFile(String path) {
        return filling(StorageFile.class, files.newStorageFile(path));
    }

    @Override
    public StorageFile newStorageFile(String directory, String name) {
        return filling(StorageFile.class, files.newStorageFile(directory, name));
    }

    @Override
    public StorageFile newStorageFile(StorageFile directory, String name) {
        return filling(StorageFile.class, files.newStorageFile((StorageFile) real(directory), name));
    }

    private <T> T filling(Class<T> type, T real) {
        return Reflection.newProxy(type, new Filling(real));
    }

    private static Object real(Object value) {
        return value instanceof Proxy && Proxy.getInvocationHandler(value) instanceof Filling filling
                ? filling.real
                : value;
    }

    private final class Filling implements InvocationHandler {
        final Object real;

        Filling(Object real) {
            this.real = real;
        }

        @Override
        public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
            if (method.getName().startsWith("write") && Files.exists(marker)) {
                throw new IOException("No space left on device");
            }
            try {
                Object result = method.invoke(
                        real,
                        arguments == null
                                ? null
                                : Stream.of(arguments).map(FillingDisk::real).toArray());
                return result instanceof StorageRandomAccessFile file
                        ? filling(StorageRandomAccessFile.class, file)
                        : result;
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }
    }

    @Override
    public StorageFile createTemporaryFile(String prefix, String suffix) throws IOException {
        return files.createTemporaryFile(prefix, suffix);
    }

    @Override
    public StorageFile getTempDir() {
        return files.getTempDir();
    }

    @Override
    public String getCanonicalName() throws IOException {
        return files.getCanonicalName();
    }

    @Override
    public void setCanonicalName(String name) {
        files.setCanonicalName(name);
    }

    @Override
    public void sync(OutputStream stream, boolean metaData) throws IOException {
        files.sync(stream, metaData);
    }

    @Override
    public char getSeparator() {
        return files.getSeparator();
    }

    @Override
    public int getStorageFactoryVersion() {
        return files.getStorageFactoryVersion();
    }

    @Override
    public boolean supportsWriteSync() {
        return true;
    }

    @Override
    public boolean supportsRandomAccess() {
        return true;
    }

    @Override
    public boolean isFast() {
        return false;
    }

    @Override
    public boolean isReadOnlyDatabase() {
        return false;
    }

    @Override
    public void shutdown() {
        files.shutdown();
    }
}
