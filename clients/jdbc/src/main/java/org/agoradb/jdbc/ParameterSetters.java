package org.agoradb.jdbc;

import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** The setters, each short for {@code setObject}. The site converts a value to the type that its place needs. */
abstract class ParameterSetters extends AgoraStatement implements PreparedStatement {
    ParameterSetters(AgoraConnection connection) {
        super(connection);
    }

    @Override
    public void setNull(int index, int type) throws SQLException {
        setObject(index, null);
    }

    @Override
    public void setBoolean(int index, boolean value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public void setByte(int index, byte value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public void setShort(int index, short value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public void setInt(int index, int value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public void setLong(int index, long value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public void setFloat(int index, float value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public void setDouble(int index, double value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public void setBigDecimal(int index, @Nullable BigDecimal value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public void setString(int index, @Nullable String value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public void setBytes(int index, byte @Nullable [] value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public void setDate(int index, @Nullable Date value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public void setTime(int index, @Nullable Time value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public void setTimestamp(int index, @Nullable Timestamp value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public void setObject(int index, @Nullable Object value, int type) throws SQLException {
        setObject(index, value);
    }

    @Override
    public void setDate(int index, @Nullable Date value, @Nullable Calendar calendar) throws SQLException {
        setObject(
                index,
                value == null || calendar == null
                        ? value
                        : seenIn(calendar, new Timestamp(value.getTime())).toLocalDate());
    }

    @Override
    public void setTime(int index, @Nullable Time value, @Nullable Calendar calendar) throws SQLException {
        setObject(
                index,
                value == null || calendar == null
                        ? value
                        : seenIn(calendar, new Timestamp(value.getTime())).toLocalTime());
    }

    @Override
    public void setTimestamp(int index, @Nullable Timestamp value, @Nullable Calendar calendar) throws SQLException {
        setObject(index, value == null || calendar == null ? value : seenIn(calendar, value));
    }

    @Override
    public void setNull(int index, int type, String typeName) throws SQLException {
        setObject(index, null);
    }

    @Override
    public void setNString(int index, @Nullable String value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public void setObject(int index, @Nullable Object value, int type, int scale) throws SQLException {
        setObject(index, value);
    }

    @Override
    public void setAsciiStream(int index, InputStream value, int length) throws SQLException {
        throw Errors.unsupported("setAsciiStream");
    }

    @Deprecated
    @Override
    public void setUnicodeStream(int index, InputStream value, int length) throws SQLException {
        throw Errors.unsupported("setUnicodeStream");
    }

    @Override
    public void setBinaryStream(int index, InputStream value, int length) throws SQLException {
        throw Errors.unsupported("setBinaryStream");
    }

    @Override
    public void setCharacterStream(int index, Reader value, int length) throws SQLException {
        throw Errors.unsupported("setCharacterStream");
    }

    @Override
    public void setRef(int index, Ref value) throws SQLException {
        throw Errors.unsupported("setRef");
    }

    @Override
    public void setBlob(int index, Blob value) throws SQLException {
        throw Errors.unsupported("setBlob");
    }

    @Override
    public void setClob(int index, Clob value) throws SQLException {
        throw Errors.unsupported("setClob");
    }

    @Override
    public void setArray(int index, Array value) throws SQLException {
        throw Errors.unsupported("setArray");
    }

    @Override
    public void setURL(int index, URL value) throws SQLException {
        throw Errors.unsupported("setURL");
    }

    @Override
    public ParameterMetaData getParameterMetaData() throws SQLException {
        throw Errors.unsupported("getParameterMetaData");
    }

    @Override
    public void setRowId(int index, RowId value) throws SQLException {
        throw Errors.unsupported("setRowId");
    }

    @Override
    public void setNCharacterStream(int index, Reader value, long length) throws SQLException {
        throw Errors.unsupported("setNCharacterStream");
    }

    @Override
    public void setNClob(int index, NClob value) throws SQLException {
        throw Errors.unsupported("setNClob");
    }

    @Override
    public void setClob(int index, Reader value, long length) throws SQLException {
        throw Errors.unsupported("setClob");
    }

    @Override
    public void setBlob(int index, InputStream value, long length) throws SQLException {
        throw Errors.unsupported("setBlob");
    }

    @Override
    public void setNClob(int index, Reader value, long length) throws SQLException {
        throw Errors.unsupported("setNClob");
    }

    @Override
    public void setSQLXML(int index, SQLXML value) throws SQLException {
        throw Errors.unsupported("setSQLXML");
    }

    @Override
    public void setAsciiStream(int index, InputStream value, long length) throws SQLException {
        throw Errors.unsupported("setAsciiStream");
    }

    @Override
    public void setBinaryStream(int index, InputStream value, long length) throws SQLException {
        throw Errors.unsupported("setBinaryStream");
    }

    @Override
    public void setCharacterStream(int index, Reader value, long length) throws SQLException {
        throw Errors.unsupported("setCharacterStream");
    }

    @Override
    public void setAsciiStream(int index, InputStream value) throws SQLException {
        throw Errors.unsupported("setAsciiStream");
    }

    @Override
    public void setBinaryStream(int index, InputStream value) throws SQLException {
        throw Errors.unsupported("setBinaryStream");
    }

    @Override
    public void setCharacterStream(int index, Reader value) throws SQLException {
        throw Errors.unsupported("setCharacterStream");
    }

    @Override
    public void setNCharacterStream(int index, Reader value) throws SQLException {
        throw Errors.unsupported("setNCharacterStream");
    }

    @Override
    public void setClob(int index, Reader value) throws SQLException {
        throw Errors.unsupported("setClob");
    }

    @Override
    public void setBlob(int index, InputStream value) throws SQLException {
        throw Errors.unsupported("setBlob");
    }

    @Override
    public void setNClob(int index, Reader value) throws SQLException {
        throw Errors.unsupported("setNClob");
    }

    private static LocalDateTime seenIn(Calendar calendar, Timestamp moment) {
        return LocalDateTime.ofInstant(moment.toInstant(), Cell.zone(calendar));
    }
}
