package org.agoradb.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The records of one space, in a table that all spaces share. */
final class DerbyRecords implements Records {
    static final List<String> SCHEMA = List.of(
            "CREATE TABLE records (keeper VARCHAR(64) NOT NULL, name VARCHAR(2000) FOR BIT DATA NOT NULL, content BLOB)",
            "CREATE INDEX records_by_name ON records (keeper, name)");

    private static final String TABLE = Sql.through("records", "records_by_name");
    private static final String NAMED = "keeper = ? AND name = ?";

    private final Derby derby;
    private final String space;

    DerbyRecords(Derby derby, String space) {
        this.derby = derby;
        this.space = space;
    }

    @Override
    public synchronized Optional<ByteString> get(String name) {
        return derby.call(sql -> sql.first(
                "SELECT content FROM " + TABLE + "WHERE " + NAMED,
                row -> ByteString.copyFrom(row.getBytes(1)),
                space,
                key(name)));
    }

    @Override
    public synchronized Map<String, ByteString> all() {
        Map<String, ByteString> all = new TreeMap<>();
        derby.run(sql -> sql.forEach(
                "SELECT name, content FROM " + TABLE + "WHERE keeper = ?",
                row -> all.put(name(row.getBytes(1)), ByteString.copyFrom(row.getBytes(2))),
                space));
        return all;
    }

    @Override
    public synchronized void put(String name, ByteString value) {
        derby.run(sql -> {
            byte[] content = value.toByteArray();
            if (sql.set("records", "records_by_name", "content", content, NAMED, space, key(name)) == 0) {
                add(sql, name, value);
            }
        });
    }

    @Override
    public synchronized void remove(String name) {
        derby.run(sql -> remove(sql, name));
    }

    /** Adds a record whose name is new, as part of a larger Derby transaction. */
    void add(Sql sql, String name, ByteString value) throws SQLException {
        sql.update("INSERT INTO records VALUES (?, ?, ?)", space, key(name), value.toByteArray());
    }

    void remove(Sql sql, String name) throws SQLException {
        sql.delete("records", "records_by_name", NAMED, space, key(name));
    }

    /** Derby ignores trailing blanks, even in bytes, so a name is closed with something else. */
    private static byte[] key(String name) {
        return (name + '.').getBytes(UTF_8);
    }

    private static String name(byte[] key) {
        return new String(key, 0, key.length - 1, UTF_8);
    }
}
