package org.agoradb.testing;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import java.sql.JDBCType;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** An outside database, at the URL in the variable {@code NAME_URL}. */
public enum Server {
    POSTGRESQL(1),
    MARIADB(2),
    TRINO(3);

    private static final int ROWS_PER_INSERT = 1000;

    private final int site;

    Server(int site) {
        this.site = site;
    }

    /** Its own site, where a test gives each server one. */
    public int site() {
        return site;
    }

    public String url() {
        return requireNonNull(System.getenv(name() + "_URL"), name() + "_URL is not set; .ci/with-servers sets it");
    }

    /** What {@code site.toml} calls it. */
    public String source() {
        return Ascii.toLowerCase(name());
    }

    public String section() {
        return "\n[sources." + source() + "]\nkind = 'jdbc'\nurl = '" + url() + "'\n";
    }

    /** With UTC for its time zone, and SQL's own quoting. */
    public Client connect() throws SQLException {
        Client client = Client.of(url() + (this == TRINO ? "&timezone=UTC" : ""));
        if (this == MARIADB) {
            client.run("SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES', time_zone = '+00:00'");
        } else if (this == POSTGRESQL) {
            client.run("SET TIME ZONE 'UTC'");
        }
        return client;
    }

    public void emptySchema(String schema) throws SQLException {
        try (Client client = connect()) {
            client.run(
                    "DROP SCHEMA IF EXISTS " + schema + (this == MARIADB ? "" : " CASCADE"), "CREATE SCHEMA " + schema);
        }
    }

    /** Makes a table here with the rows of one of Agora's. Text is in a collation that is not Agora's. */
    public void mirror(Client agora, String from, String to) throws SQLException {
        try (Client client = connect();
                Statement statement = agora.connection().createStatement();
                ResultSet rows = statement.executeQuery("SELECT * FROM " + from)) {
            ResultSetMetaData columns = rows.getMetaData();
            List<String> types = new ArrayList<>();
            StringJoiner declarations = new StringJoiner(", ", "CREATE TABLE " + to + " (", ")");
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                types.add(type(columns, i));
                boolean collated = this == POSTGRESQL && types.get(i - 1).matches(".*(char|text).*");
                declarations.add('"' + columns.getColumnLabel(i) + "\" " + types.get(i - 1)
                        + (collated ? " COLLATE \"en-x-icu\"" : ""));
            }
            client.run(declarations.toString());
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                StringJoiner row = new StringJoiner(", ", "(", ")");
                for (int i = 1; i <= types.size(); i++) {
                    row.add(literal(rows.getString(i), types.get(i - 1)));
                }
                values.add(row.toString());
            }
            for (List<String> some : Lists.partition(values, ROWS_PER_INSERT)) {
                client.run("INSERT INTO " + to + " VALUES " + String.join(", ", some));
            }
        }
    }

    private String type(ResultSetMetaData columns, int i) throws SQLException {
        int size = columns.getPrecision(i);
        return switch (JDBCType.valueOf(columns.getColumnType(i))) {
            case NUMERIC, DECIMAL -> "decimal(" + size + ", " + columns.getScale(i) + ")";
            case CHAR -> "char(" + size + ")";
            case VARCHAR -> size > 0 && size < 1000 ? "varchar(" + size + ")" : this == TRINO ? "varchar" : "text";
            case REAL -> this == MARIADB ? "float" : "real";
            case DOUBLE -> "double precision";
            case TIME -> "time(6)";
            case TIMESTAMP -> this == MARIADB ? "datetime(6)" : "timestamp(6)";
            case TIMESTAMP_WITH_TIMEZONE -> this == MARIADB ? "timestamp(6) NULL" : "timestamp(6) with time zone";
            default -> columns.getColumnTypeName(i);
        };
    }

    private String literal(String value, String type) {
        if (value == null) {
            return this == TRINO ? "CAST(NULL AS " + type + ")" : "NULL";
        } else if (type.equals("boolean")) {
            return value;
        }
        String quoted =
                "'" + (type.startsWith("timestamp") ? value.replace("+00", "") : value).replace("'", "''") + "'";
        return this == TRINO ? "CAST(" + quoted + " AS " + type + ")" : quoted;
    }
}
