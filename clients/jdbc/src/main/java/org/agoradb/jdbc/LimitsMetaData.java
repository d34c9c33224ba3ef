package org.agoradb.jdbc;

/** The limits of a statement. Zero is none. */
abstract class LimitsMetaData extends DialectMetaData {
    private static final int NAME_LENGTH = 128;
    private static final int COLUMNS = 1600;

    @Override
    public int getMaxColumnNameLength() {
        return NAME_LENGTH;
    }

    @Override
    public int getMaxSchemaNameLength() {
        return NAME_LENGTH;
    }

    @Override
    public int getMaxTableNameLength() {
        return NAME_LENGTH;
    }

    @Override
    public int getMaxUserNameLength() {
        return NAME_LENGTH;
    }

    @Override
    public int getMaxColumnsInSelect() {
        return COLUMNS;
    }

    @Override
    public int getMaxColumnsInTable() {
        return COLUMNS;
    }

    @Override
    public int getMaxRowSize() {
        return 32 << 20;
    }

    @Override
    public int getMaxStatementLength() {
        return 64 << 20;
    }

    @Override
    public int getMaxTablesInSelect() {
        return 128;
    }

    @Override
    public int getMaxConnections() {
        return 1000;
    }

    @Override
    public int getMaxBinaryLiteralLength() {
        return 0;
    }

    @Override
    public int getMaxCharLiteralLength() {
        return 0;
    }

    @Override
    public int getMaxColumnsInGroupBy() {
        return 0;
    }

    @Override
    public int getMaxColumnsInIndex() {
        return 0;
    }

    @Override
    public int getMaxColumnsInOrderBy() {
        return 0;
    }

    @Override
    public int getMaxCursorNameLength() {
        return 0;
    }

    @Override
    public int getMaxIndexLength() {
        return 0;
    }

    @Override
    public int getMaxProcedureNameLength() {
        return 0;
    }

    @Override
    public int getMaxCatalogNameLength() {
        return 0;
    }

    @Override
    public int getMaxStatements() {
        return 0;
    }

    @Override
    public boolean doesMaxRowSizeIncludeBlobs() {
        return true;
    }
}
