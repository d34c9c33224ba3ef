package org.agoradb.jdbc;

import java.sql.SQLException;

/** A cursor that moves only forward. */
abstract class ForwardResultSet extends StreamlessResultSet {
    @Override
    public String getCursorName() throws SQLException {
        throw Errors.unsupported("named cursors");
    }

    @Override
    public void beforeFirst() throws SQLException {
        throw Errors.unsupported("scrolling");
    }

    @Override
    public void afterLast() throws SQLException {
        throw Errors.unsupported("scrolling");
    }

    @Override
    public boolean first() throws SQLException {
        throw Errors.unsupported("scrolling");
    }

    @Override
    public boolean last() throws SQLException {
        throw Errors.unsupported("scrolling");
    }

    @Override
    public boolean absolute(int rows) throws SQLException {
        throw Errors.unsupported("scrolling");
    }

    @Override
    public boolean relative(int rows) throws SQLException {
        throw Errors.unsupported("scrolling");
    }

    @Override
    public boolean previous() throws SQLException {
        throw Errors.unsupported("scrolling");
    }

    @Override
    public void setFetchDirection(int direction) throws SQLException {
        if (direction != FETCH_FORWARD) {
            throw Errors.unsupported("scrolling");
        }
    }

    @Override
    public int getFetchDirection() {
        return FETCH_FORWARD;
    }

    @Override
    public int getType() {
        return TYPE_FORWARD_ONLY;
    }

    @Override
    public int getConcurrency() {
        return CONCUR_READ_ONLY;
    }

    @Override
    public boolean rowUpdated() throws SQLException {
        throw readOnly();
    }

    @Override
    public boolean rowInserted() throws SQLException {
        throw readOnly();
    }

    @Override
    public boolean rowDeleted() throws SQLException {
        throw readOnly();
    }

    @Override
    public void insertRow() throws SQLException {
        throw readOnly();
    }

    @Override
    public void updateRow() throws SQLException {
        throw readOnly();
    }

    @Override
    public void deleteRow() throws SQLException {
        throw readOnly();
    }

    @Override
    public void refreshRow() throws SQLException {
        throw readOnly();
    }

    @Override
    public void cancelRowUpdates() throws SQLException {
        throw readOnly();
    }

    @Override
    public void moveToInsertRow() throws SQLException {
        throw readOnly();
    }

    @Override
    public void moveToCurrentRow() throws SQLException {
        throw readOnly();
    }

    @Override
    public int getHoldability() {
        return HOLD_CURSORS_OVER_COMMIT;
    }
}
