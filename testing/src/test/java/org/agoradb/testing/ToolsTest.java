package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Defaults;
import com.google.common.base.Strings;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.SimpleJdbcInsert;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import schemacrawler.crawl.SchemaCrawler;
import schemacrawler.schemacrawler.LimitOptionsBuilder;
import schemacrawler.schemacrawler.LoadOptionsBuilder;
import schemacrawler.schemacrawler.SchemaCrawlerOptions;
import schemacrawler.schemacrawler.SchemaCrawlerOptionsBuilder;
import schemacrawler.schemacrawler.SchemaInfoLevelBuilder;
import schemacrawler.schemacrawler.SchemaRetrievalOptionsBuilder;
import us.fatehi.utility.datasource.DatabaseConnectionSources;

/** The driver under the libraries and tools that people use with it. */
class ToolsTest {
    private static Federation federation;
    private static HikariDataSource pool;
    private static JdbcTemplate jdbc;

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.of(2);
        HikariConfig config = new HikariConfig();
        config.setDataSourceClassName("org.agoradb.jdbc.AgoraDataSource");
        config.addDataSourceProperty("url", federation.url(1));
        config.setUsername("app");
        config.setMaximumPoolSize(2);
        pool = new HikariDataSource(config);
        jdbc = new JdbcTemplate(pool);
        jdbc.batchUpdate(
                "CREATE SCHEMA shop",
                """
                CREATE TABLE shop.item (id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY, name VARCHAR(20) NOT NULL,
                  price DECIMAL(8,2) DEFAULT 1.5 CHECK (price >= 0), sold TIMESTAMP(3), photo BYTEA, CONSTRAINT once UNIQUE (name, id))
                FRAGMENT BY HASH (id) INTO 2""",
                "CREATE INDEX by_sale ON shop.item (sold, price)",
                "CREATE VIEW shop.dear AS SELECT name FROM shop.item WHERE price > 10",
                "CREATE TABLE account (id INTEGER PRIMARY KEY, balance INTEGER CHECK (balance >= 0)) FRAGMENT BY HASH (id) INTO 2",
                "INSERT INTO account SELECT n, 10 FROM generate_series(1, 4) AS s(n)",
                "CREATE TABLE \"it's_\" (k INTEGER)");
    }

    @AfterAll
    static void stop() throws Exception {
        pool.close();
        federation.awaitIdle();
        federation.close();
    }

    @Test
    void springCommitsRollsBackAndTranslatesErrors() {
        TransactionTemplate transaction = new TransactionTemplate(new DataSourceTransactionManager(pool));
        IntConsumer pay = amount -> transaction.executeWithoutResult(status -> {
            jdbc.update("UPDATE account SET balance = balance + ? WHERE id = ?", amount, 2);
            jdbc.update("UPDATE account SET balance = balance - ? WHERE id = ?", amount, 1);
        });
        pay.accept(7);
        assertThatThrownBy(() -> pay.accept(7)).isInstanceOf(DataIntegrityViolationException.class);

        assertThat(jdbc.queryForList("SELECT balance FROM account WHERE id < 3 ORDER BY id", Integer.class))
                .containsExactly(3, 17);
        assertThatThrownBy(() -> jdbc.update("INSERT INTO account VALUES (?, ?)", 1, null))
                .isInstanceOf(DuplicateKeyException.class);
        assertThatThrownBy(() -> jdbc.execute("SELEC 1")).isInstanceOf(BadSqlGrammarException.class);
    }

    @Test
    void springInsertsByTheTablesMetadataAndGetsTheKey() {
        Number key = new SimpleJdbcInsert(pool)
                .withSchemaName("shop")
                .withTableName("item")
                .usingGeneratedKeyColumns("ID")
                .executeAndReturnKey(Map.of("name", "awl", "price", new BigDecimal("2.25")));

        assertThat(jdbc.queryForObject("SELECT name || price FROM shop.item WHERE id = ?", String.class, key))
                .isEqualTo("awl2.25");
    }

    @Test
    void schemaCrawlerSeesTablesViewsKeysAndIndexes() throws Exception {
        SchemaCrawlerOptions options = SchemaCrawlerOptionsBuilder.newSchemaCrawlerOptions()
                .withLimitOptions(LimitOptionsBuilder.builder()
                        .includeSchemas(Pattern.compile("shop"))
                        .includeAllRoutines()
                        .toOptions())
                .withLoadOptions(LoadOptionsBuilder.builder()
                        .withSchemaInfoLevel(SchemaInfoLevelBuilder.maximum())
                        .toOptions());
        var catalog = new SchemaCrawler(
                        DatabaseConnectionSources.fromDataSource(pool),
                        SchemaRetrievalOptionsBuilder.newSchemaRetrievalOptions(),
                        options)
                .crawl();

        assertThat(catalog.getTables())
                .extracting(table -> table.getName() + " " + table.getTableType())
                .containsExactlyInAnyOrder("item table", "dear view");
        var item = catalog.getTables().stream()
                .filter(table -> table.getName().equals("item"))
                .findFirst()
                .orElseThrow();
        assertThat(item.getColumns())
                .extracting(column ->
                        column.getName() + " " + column.getColumnDataType().getName() + " " + column.getSize() + " "
                                + column.isNullable() + " " + column.isAutoIncremented())
                .containsExactly(
                        "id bigint 19 false true",
                        "name character varying 20 false false",
                        "price numeric 8 true false",
                        "sold timestamp 26 true false",
                        "photo bytea 2147483647 true false");
        assertThat(item.getPrimaryKey().getConstrainedColumns())
                .extracting(column -> column.getName())
                .containsExactly("id");
        assertThat(item.getIndexes())
                .extracting(index -> index.getName() + " " + index.isUnique())
                .containsExactlyInAnyOrder("item_pkey true", "once true", "by_sale false");
    }

    @Test
    void everyMethodOfTheMetadataAnswers() throws Exception {
        try (Connection connection = pool.getConnection()) {
            DatabaseMetaData metadata = connection.getMetaData();
            for (Method method : DatabaseMetaData.class.getDeclaredMethods()) {
                Object[] arguments = Stream.of(method.getParameterTypes())
                        .map(Defaults::defaultValue)
                        .toArray();
                if (method.invoke(metadata, arguments) instanceof ResultSet rows) {
                    Client.drain(rows);
                    assertThat(rows.getMetaData().getColumnLabel(1))
                            .as(method.getName())
                            .isUpperCase();
                    rows.close();
                }
            }
            assertThat(Client.drain(metadata.getColumns(null, "public", "it's\\_", "%")))
                    .isOne();
            assertThat(Client.drain(metadata.getTables(null, null, "%", new String[] {"VIEW"})))
                    .isOne();
            assertThat(metadata.getUserName()).isEqualTo("app");
        }
    }

    @Test
    void theInformationSchemaSaysWhatPostgresqlsWould() throws Exception {
        try (Client client = federation.connect(2)) {
            assertThat(client.rows("""
                    SELECT column_name, data_type, character_maximum_length, numeric_precision, numeric_scale, datetime_precision, is_nullable
                    FROM information_schema.columns WHERE table_name = 'item' ORDER BY ordinal_position"""))
                    .containsExactly(
                            "id|bigint|null|64|0|null|NO",
                            "name|character varying|20|null|null|null|NO",
                            "price|numeric|null|8|2|null|YES",
                            "sold|timestamp without time zone|null|null|null|3|YES",
                            "photo|bytea|null|null|null|null|YES");
            assertThat(client.rows("""
                    SELECT constraint_type, column_name FROM information_schema.table_constraints c
                    LEFT JOIN information_schema.key_column_usage USING (constraint_schema, constraint_name)
                    WHERE c.table_name = 'item' ORDER BY 1, ordinal_position""")).containsExactly("CHECK|null", "PRIMARY KEY|id", "UNIQUE|name", "UNIQUE|id");
            String view = client.rows("SELECT view_definition FROM information_schema.views WHERE table_name = 'dear'")
                    .get(0);
            assertThat(client.rows(view)).isEqualTo(client.rows("SELECT * FROM shop.dear"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT name, price * 2 FROM shop.item WHERE id = ? AND price > ? AND name LIKE ? LIMIT ? | bigint,numeric,text,bigint | name,?column?
            INSERT INTO shop.item (name, price, sold) VALUES (?, ?, ?) RETURNING id | character varying,numeric,timestamp | id
            UPDATE account SET balance = balance + ? WHERE id IN (?, ?) | integer,integer,integer |
            DELETE FROM account WHERE id = (SELECT max(id) FROM shop.item WHERE sold < ?) | timestamp |
            SELECT ?::date AS day, ? AS anything | date,text | day,anything
            DROP TABLE account | |
            """)
    void aStatementIsDescribedWithoutBeingRun(String sql, String parameters, String columns) throws Exception {
        try (Connection connection = pool.getConnection();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            List<String> types = new ArrayList<>();
            for (int i = 1; i <= statement.getParameterMetaData().getParameterCount(); i++) {
                types.add(statement.getParameterMetaData().getParameterTypeName(i));
            }
            List<String> names = new ArrayList<>();
            for (int i = 1;
                    statement.getMetaData() != null
                            && i <= statement.getMetaData().getColumnCount();
                    i++) {
                names.add(statement.getMetaData().getColumnLabel(i));
            }
            assertThat(String.join(",", types)).isEqualTo(Strings.nullToEmpty(parameters));
            assertThat(String.join(",", names)).isEqualTo(Strings.nullToEmpty(columns));
        }
        assertThat(jdbc.queryForObject("SELECT count(*) FROM account", Integer.class))
                .isEqualTo(4);
    }

    @Test
    void aBatchGivesTheKeysOfAllItsRows() throws Exception {
        try (Connection connection = pool.getConnection();
                PreparedStatement insert = connection.prepareStatement(
                        "INSERT INTO shop.item (name, photo) VALUES (?, ?), ('twin', NULL);",
                        Statement.RETURN_GENERATED_KEYS)) {
            for (String name : List.of("bell", "cask")) {
                insert.setCharacterStream(1, new StringReader(name + " and more"), 4);
                insert.setBinaryStream(2, new ByteArrayInputStream(new byte[] {1, 2}));
                insert.addBatch();
            }
            assertThat(insert.executeBatch()).containsExactly(2, 2);

            List<String> names = new ArrayList<>();
            for (ResultSet keys = insert.getGeneratedKeys(); keys.next(); ) {
                names.add(jdbc.queryForObject(
                        "SELECT name || coalesce(encode(photo, 'hex'), '') FROM shop.item WHERE id = ?",
                        String.class,
                        keys.getLong(1)));
            }
            assertThat(names).containsExactly("bell0102", "twin", "cask0102", "twin");
        }
    }

    @Test
    void anApplicationReadsWhatItsLastQueryCost() throws Exception {
        try (Client client = Client.of(federation.url(1) + "?user=payer")) {
            assertThat(client.rows("SHOW last_query")).containsExactly("null|null|null");
            client.rows("SELECT sum(balance) FROM account");
            client.run("SET budget = '10@10s'");
            Map<String, String> last = client.records("SHOW last_query").get(0);

            assertThat(new BigDecimal(last.get("cost"))).isPositive();
            assertThat(client.rows(
                            "SELECT cost, delay_ms FROM agora.queries WHERE query_id = '" + last.get("query_id") + "'"))
                    .containsExactly(last.get("cost") + "|" + last.get("delay_ms"));
        }
    }

    @Test
    void aConnectionIsValidInAFailedTransactionAndNotOnceClosed() throws Exception {
        Client client = federation.connect(1);
        client.run("BEGIN");
        client.failure("SELECT 1 / 0");
        assertThat(client.connection().isValid(5)).isTrue();
        client.close();
        assertThat(client.connection().isValid(5)).isFalse();
    }

    @Test
    void escapesAreSpelledOutOnlyOutsideQuotesAndAFetchSizeLosesNoRow() throws Exception {
        try (Client client = federation.connect(1);
                Statement statement = client.connection().createStatement()) {
            assertThat(
                            client.rows(
                                    "SELECT {d '2026-01-31'} + 1, {fn upper('{d }')}, 'a_' LIKE 'a!_' {escape '!'} AS \"{fn\" -- {"))
                    .containsExactly("2026-02-01|{D }|true");
            statement.setFetchSize(7);
            ResultSet rows = statement.executeQuery("SELECT * FROM generate_series(1, 100)");
            assertThat(rows.getFetchSize()).isEqualTo(7);
            assertThat(Client.drain(rows)).isEqualTo(100);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT 1 / 0                       | java.sql.SQLDataException
            INSERT INTO account VALUES (1, 1)  | java.sql.SQLIntegrityConstraintViolationException
            SELECT * FROM nothing              | java.sql.SQLSyntaxErrorException
            VACUUM                             | java.sql.SQLFeatureNotSupportedException
            SELECT sum(n) FROM generate_series(1, 100000000000) AS s(n) | java.sql.SQLTimeoutException
            """)
    void anErrorHasTheClassOfItsState(String sql, Class<?> type) throws Exception {
        try (Client client = federation.connect(1);
                Statement statement = client.connection().createStatement()) {
            statement.setQueryTimeout(type == SQLTimeoutException.class ? 1 : 0);
            assertThatThrownBy(() -> Client.drain(statement.executeQuery(sql))).isExactlyInstanceOf(type);
        }
    }
}
