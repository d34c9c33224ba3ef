package org.agoradb.jdbc;

import com.google.common.base.Joiner;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.agoradb.proto.Type;
import org.jspecify.annotations.Nullable;

/** The lists of what a federation has, each a query on its system tables. There are no catalogs, so their names are ignored. */
final class CatalogMetaData extends AbsentMetaData {
    /** Each type's name, JDBC code, name in {@code information_schema}, greatest size, literal's prefix and parameters. */
    private static final String TYPES = Stream.of(
                    type(Type.Kind.BOOLEAN, "1, NULL, NULL"),
                    type(Type.Kind.SMALLINT, "5, NULL, NULL"),
                    type(Type.Kind.INTEGER, "10, NULL, NULL"),
                    type(Type.Kind.BIGINT, "19, NULL, NULL"),
                    type(Type.Kind.DECIMAL, "38, NULL, 'precision,scale'"),
                    type(Type.Kind.REAL, "9, NULL, NULL"),
                    type(Type.Kind.DOUBLE, "17, NULL, NULL"),
                    type(Type.Kind.CHAR, "2147483647, '', 'length'"),
                    type(Type.Kind.VARCHAR, "2147483647, '', 'length'"),
                    type(Type.Kind.TEXT, "2147483647, '', NULL"),
                    type(Type.Kind.BYTEA, "2147483647, 'X', NULL"),
                    type(Type.Kind.UUID, "36, 'UUID ', NULL"),
                    type(Type.Kind.DATE, "10, 'DATE ', NULL"),
                    type(Type.Kind.TIME, "15, 'TIME ', 'precision'"),
                    type(Type.Kind.TIMESTAMP, "26, 'TIMESTAMP ', 'precision'"),
                    type(Type.Kind.TIMESTAMPTZ, "32, 'TIMESTAMPTZ ', 'precision'"),
                    type(Type.Kind.INTERVAL, "49, 'INTERVAL ', NULL"))
            .collect(Collectors.joining(", ", "(VALUES ", ") AS t (name, code, data_type, size, prefix, parameters)"));

    private static final String TABLE =
            "NULL::text AS \"TABLE_CAT\", table_schema AS \"TABLE_SCHEM\", table_name AS \"TABLE_NAME\"";
    private static final String SIZE =
            "coalesce(character_maximum_length, CASE WHEN name = 'numeric' THEN numeric_precision END, size)";
    private static final String LIKE = "table_schema LIKE coalesce(?, '%') AND table_name LIKE coalesce(?, '%')";
    private static final String NAMED =
            "table_schema = coalesce(?, table_schema) AND table_name = coalesce(?, table_name)";

    private final Url url;

    CatalogMetaData(AgoraConnection connection, Url url) {
        super(connection);
        this.url = url;
    }

    @Override
    public Connection getConnection() {
        return connection;
    }

    /** Without its options, which may hold a password. */
    @Override
    public String getURL() {
        return "jdbc:agora://" + Joiner.on(',').join(url.sites());
    }

    @Override
    public String getUserName() throws SQLException {
        try (ResultSet user = query("SELECT current_user")) {
            user.next();
            return user.getString(1);
        }
    }

    @Override
    public ResultSet getSchemas() throws SQLException {
        return getSchemas(null, null);
    }

    @Override
    public ResultSet getSchemas(@Nullable String catalog, @Nullable String schema) throws SQLException {
        return query("""
                SELECT schema_name AS "TABLE_SCHEM", NULL::text AS "TABLE_CATALOG" FROM information_schema.schemata
                WHERE schema_name LIKE coalesce(?, '%') ORDER BY 1""", schema);
    }

    @Override
    public ResultSet getTableTypes() throws SQLException {
        return query(
                "SELECT * FROM (VALUES ('CONTINUOUS QUERY'), ('FOREIGN TABLE'), ('MATERIALIZED VIEW'), ('STREAM'), ('SYSTEM TABLE'), ('TABLE'), ('VIEW')) AS t (\"TABLE_TYPE\") ORDER BY 1");
    }

    @Override
    public ResultSet getTables(
            @Nullable String catalog, @Nullable String schema, @Nullable String table, String @Nullable [] types)
            throws SQLException {
        return query(
                """
                SELECT %s, kind AS "TABLE_TYPE", NULL::text AS "REMARKS", NULL::text AS "TYPE_CAT", NULL::text AS "TYPE_SCHEM",
                  NULL::text AS "TYPE_NAME", NULL::text AS "SELF_REFERENCING_COL_NAME", NULL::text AS "REF_GENERATION"
                FROM (SELECT *, CASE WHEN table_schema IN ('agora', 'information_schema') THEN 'SYSTEM TABLE'
                                     WHEN table_type = 'FOREIGN' THEN 'FOREIGN TABLE'
                                     ELSE replace(table_type, 'BASE ', '') END AS kind FROM information_schema.tables) AS t
                WHERE %s AND coalesce(strpos(?, ',' || kind || ',') > 0, true) ORDER BY 4, 2, 3""".formatted(TABLE, LIKE), schema, table, types == null ? null : "," + String.join(",", types) + ",");
    }

    @Override
    public ResultSet getColumns(
            @Nullable String catalog, @Nullable String schema, @Nullable String table, @Nullable String column)
            throws SQLException {
        return query("""
                SELECT %1$s, column_name AS "COLUMN_NAME", code AS "DATA_TYPE", name AS "TYPE_NAME", %2$s AS "COLUMN_SIZE",
                  NULL::integer AS "BUFFER_LENGTH", coalesce(numeric_scale, datetime_precision) AS "DECIMAL_DIGITS",
                  10 AS "NUM_PREC_RADIX", (is_nullable = 'YES')::integer AS "NULLABLE", NULL::text AS "REMARKS",
                  column_default AS "COLUMN_DEF", NULL::integer AS "SQL_DATA_TYPE", NULL::integer AS "SQL_DATETIME_SUB",
                  4 * character_maximum_length AS "CHAR_OCTET_LENGTH", ordinal_position AS "ORDINAL_POSITION",
                  is_nullable AS "IS_NULLABLE", NULL::text AS "SCOPE_CATALOG", NULL::text AS "SCOPE_SCHEMA",
                  NULL::text AS "SCOPE_TABLE", NULL::smallint AS "SOURCE_DATA_TYPE", is_identity AS "IS_AUTOINCREMENT",
                  'NO' AS "IS_GENERATEDCOLUMN"
                FROM information_schema.columns JOIN %3$s USING (data_type)
                WHERE %4$s AND column_name LIKE coalesce(?, '%%') ORDER BY 2, 3, 17""".formatted(TABLE, SIZE, TYPES, LIKE), schema, table, column);
    }

    @Override
    public ResultSet getPrimaryKeys(@Nullable String catalog, @Nullable String schema, @Nullable String table)
            throws SQLException {
        return query("""
                SELECT %s, column_name AS "COLUMN_NAME", ordinal_position::smallint AS "KEY_SEQ", index_name AS "PK_NAME"
                FROM agora.indexes WHERE %s AND kind = 'primary' ORDER BY 4""".formatted(TABLE, NAMED), schema, table);
    }

    @Override
    public ResultSet getBestRowIdentifier(
            @Nullable String catalog, @Nullable String schema, @Nullable String table, int scope, boolean nullable)
            throws SQLException {
        return query("""
                SELECT %d::smallint AS "SCOPE", column_name AS "COLUMN_NAME", code AS "DATA_TYPE", name AS "TYPE_NAME",
                  %s AS "COLUMN_SIZE", NULL::integer AS "BUFFER_LENGTH", numeric_scale::smallint AS "DECIMAL_DIGITS",
                  %d::smallint AS "PSEUDO_COLUMN"
                FROM agora.indexes i JOIN information_schema.columns USING (table_schema, table_name, column_name)
                  JOIN %s USING (data_type)
                WHERE %s AND kind = 'primary' ORDER BY i.ordinal_position""".formatted(bestRowSession, SIZE, bestRowNotPseudo, TYPES, NAMED), schema, table);
    }

    @Override
    public ResultSet getIndexInfo(
            @Nullable String catalog,
            @Nullable String schema,
            @Nullable String table,
            boolean unique,
            boolean approximate)
            throws SQLException {
        return query("""
                SELECT %s, kind = 'plain' AS "NON_UNIQUE", NULL::text AS "INDEX_QUALIFIER", index_name AS "INDEX_NAME",
                  %d::smallint AS "TYPE", ordinal_position::smallint AS "ORDINAL_POSITION", column_name AS "COLUMN_NAME",
                  NULL::text AS "ASC_OR_DESC", NULL::bigint AS "CARDINALITY", NULL::bigint AS "PAGES",
                  NULL::text AS "FILTER_CONDITION"
                FROM agora.indexes WHERE %s AND (kind <> 'plain' OR NOT ?) ORDER BY 4, 6, 8""".formatted(TABLE, tableIndexOther, NAMED), schema, table, unique);
    }

    @Override
    public ResultSet getTablePrivileges(@Nullable String catalog, @Nullable String schema, @Nullable String table)
            throws SQLException {
        return query("""
                SELECT %s, NULL::text AS "GRANTOR", grantee AS "GRANTEE", p AS "PRIVILEGE",
                  CASE privilege WHEN 'OWNER' THEN 'YES' ELSE 'NO' END AS "IS_GRANTABLE"
                FROM agora.grants JOIN (VALUES ('SELECT'), ('INSERT'), ('UPDATE'), ('DELETE')) AS v (p) ON privilege IN (p, 'OWNER')
                WHERE %s AND column_name IS NULL ORDER BY 2, 3, 6""".formatted(TABLE, LIKE), schema, table);
    }

    @Override
    public ResultSet getColumnPrivileges(
            @Nullable String catalog, @Nullable String schema, @Nullable String table, @Nullable String column)
            throws SQLException {
        return query("""
                SELECT %s, column_name AS "COLUMN_NAME", NULL::text AS "GRANTOR", grantee AS "GRANTEE",
                  privilege AS "PRIVILEGE", 'NO' AS "IS_GRANTABLE"
                FROM agora.grants WHERE %s AND column_name LIKE coalesce(?, '%%') ORDER BY 4, 7""".formatted(TABLE, NAMED), schema, table, column);
    }

    @Override
    public ResultSet getTypeInfo() throws SQLException {
        return query("""
                SELECT name AS "TYPE_NAME", code AS "DATA_TYPE", size AS "PRECISION", prefix || '''' AS "LITERAL_PREFIX",
                  CASE WHEN prefix IS NOT NULL THEN '''' END AS "LITERAL_SUFFIX", parameters AS "CREATE_PARAMS",
                  %d::smallint AS "NULLABLE", coalesce(prefix = '', false) AS "CASE_SENSITIVE", %d::smallint AS "SEARCHABLE",
                  false AS "UNSIGNED_ATTRIBUTE", false AS "FIXED_PREC_SCALE",
                  name IN ('smallint', 'integer', 'bigint') AS "AUTO_INCREMENT", NULL::text AS "LOCAL_TYPE_NAME",
                  0::smallint AS "MINIMUM_SCALE",
                  (CASE parameters WHEN 'precision' THEN 6 WHEN 'precision,scale' THEN 38 ELSE 0 END)::smallint AS "MAXIMUM_SCALE",
                  NULL::integer AS "SQL_DATA_TYPE", NULL::integer AS "SQL_DATETIME_SUB", 10 AS "NUM_PREC_RADIX"
                FROM %s ORDER BY 2, 1""".formatted(typeNullable, typeSearchable, TYPES));
    }

    private static String type(Type.Kind kind, String rest) {
        ColumnType type = ColumnType.of(Type.newBuilder().setKind(kind).build());
        String zone = kind == Type.Kind.TIME || kind == Type.Kind.TIMESTAMP ? " without time zone" : "";
        return "('" + type.name() + "', " + type.code() + ", '" + type.name() + zone + "', " + rest + ")";
    }

    private ResultSet query(String sql, @Nullable Object... parameters) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        statement.closeOnCompletion();
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement.executeQuery();
    }
}
