package org.agoradb.jdbc;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import org.agoradb.proto.Outcome;

/** A result's columns. */
final class ResultColumns extends Resource implements ResultSetMetaData {
    /** Enough for any number, time or UUID. */
    private static final int DISPLAY_SIZE = 40;

    private final List<Outcome.Column> columns;
    private final List<ColumnType> types;

    ResultColumns(List<Outcome.Column> columns) {
        this.columns = columns;
        this.types =
                columns.stream().map(column -> ColumnType.of(column.getType())).toList();
    }

    int index(int column) throws SQLException {
        if (column < 1 || column > columns.size()) {
            throw Errors.badArgument("there is no column " + column + " in a result of " + columns.size());
        }
        return column - 1;
    }

    ColumnType type(int column) throws SQLException {
        return types.get(index(column));
    }

    int find(String label) throws SQLException {
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).getName().equalsIgnoreCase(label)) {
                return i + 1;
            }
        }
        throw Errors.of("the result has no column \"" + label + "\"", "42703");
    }

    @Override
    public int getColumnCount() {
        return columns.size();
    }

    @Override
    public boolean isAutoIncrement(int column) {
        return false;
    }

    @Override
    public boolean isCaseSensitive(int column) throws SQLException {
        return type(column).javaClass() == String.class;
    }

    @Override
    public boolean isSearchable(int column) {
        return true;
    }

    @Override
    public boolean isCurrency(int column) {
        return false;
    }

    @Override
    public int isNullable(int column) {
        return columnNullableUnknown;
    }

    @Override
    public boolean isSigned(int column) throws SQLException {
        return Number.class.isAssignableFrom(type(column).javaClass());
    }

    @Override
    public int getColumnDisplaySize(int column) throws SQLException {
        return isCaseSensitive(column) && getPrecision(column) > 0 ? getPrecision(column) : DISPLAY_SIZE;
    }

    @Override
    public String getColumnLabel(int column) throws SQLException {
        return columns.get(index(column)).getName();
    }

    @Override
    public String getColumnName(int column) throws SQLException {
        return getColumnLabel(column);
    }

    @Override
    public String getSchemaName(int column) {
        return "";
    }

    @Override
    public int getPrecision(int column) throws SQLException {
        return columns.get(index(column)).getType().getPrecision();
    }

    @Override
    public int getScale(int column) throws SQLException {
        return columns.get(index(column)).getType().getScale();
    }

    @Override
    public String getTableName(int column) {
        return "";
    }

    @Override
    public String getCatalogName(int column) {
        return "";
    }

    @Override
    public int getColumnType(int column) throws SQLException {
        return type(column).code();
    }

    @Override
    public String getColumnTypeName(int column) throws SQLException {
        return type(column).name();
    }

    @Override
    public boolean isReadOnly(int column) {
        return true;
    }

    @Override
    public boolean isWritable(int column) {
        return false;
    }

    @Override
    public boolean isDefinitelyWritable(int column) {
        return false;
    }

    @Override
    public String getColumnClassName(int column) throws SQLException {
        return type(column).javaClass().getName();
    }
}
