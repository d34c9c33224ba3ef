package org.agoradb.cli.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

class FormatTest {
    private static final String ROWS = """
            SELECT *, true AS n FROM (VALUES (1.50, 'a,"b"'), (NULL, ''), (-20.00, 'x' || chr(27))) AS t (n, "te xt")
            """;

    @Test
    void csvKeepsNullApartFromTheEmptyString() throws Exception {
        assertThat(print(Format.CSV, ROWS))
                .isEqualTo("n,te xt,n\n1.50,\"a,\"\"b\"\"\",true\n,\"\",true\n-20.00,x\u001b,true\n");
    }

    @Test
    void jsonKeepsTypesAndEveryColumn() throws Exception {
        assertThat(print(Format.JSON, ROWS + "LIMIT 2")).isEqualTo("""
                [{"n":1.50,"te xt":"a,\\"b\\"","n_2":true},{"n":null,"te xt":"","n_2":true}]
                """);
    }

    @Test
    void tableAlignsColumnsAndSpellsOutControlCharacters() throws Exception {
        assertThat(print(Format.TABLE, ROWS)).isEqualTo("""
                     n | te xt | n
                -------+-------+-----
                  1.50 | a,"b" | true
                  NULL |       | true
                -20.00 | x\\x1b | true
                (3 rows)
                """);
    }

    @Test
    void tablePrintsRowsBeyondThoseThatItMeasured() throws Exception {
        assertThat(print(Format.TABLE, "SELECT * FROM range(1500)")).endsWith("1499\n(1500 rows)\n");
    }

    private static String print(Format format, String sql) throws IOException, SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            StringWriter out = new StringWriter();
            format.print(statement.executeQuery(sql), out, false);
            return out.toString();
        }
    }
}
