package org.agoradb.jdbc;

import com.google.common.io.ByteStreams;
import com.google.common.io.CharStreams;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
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
    public void setAsciiStream(int index, @Nullable InputStream value, int length) throws SQLException {
        setCharacterStream(
                index, value == null ? null : new InputStreamReader(value, StandardCharsets.US_ASCII), length);
    }

    @Deprecated
    @Override
    public void setUnicodeStream(int index, @Nullable InputStream value, int length) throws SQLException {
        throw Errors.unsupported("setUnicodeStream");
    }

    @Override
    public void setBinaryStream(int index, @Nullable InputStream value, int length) throws SQLException {
        setBinaryStream(index, value == null ? null : ByteStreams.limit(value, Errors.notNegative(length, "a length")));
    }

    @Override
    public void setCharacterStream(int index, @Nullable Reader value, int length) throws SQLException {
        setText(index, value, Errors.notNegative(length, "a length"));
    }

    @Override
    public void setRef(int index, Ref value) throws SQLException {
        throw Errors.unsupported("setRef");
    }

    @Override
    public void setBlob(int index, @Nullable Blob value) throws SQLException {
        setBinaryStream(index, value == null ? null : value.getBinaryStream());
    }

    @Override
    public void setClob(int index, @Nullable Clob value) throws SQLException {
        setCharacterStream(index, value == null ? null : value.getCharacterStream());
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
    public void setRowId(int index, RowId value) throws SQLException {
        throw Errors.unsupported("setRowId");
    }

    @Override
    public void setNCharacterStream(int index, @Nullable Reader value, long length) throws SQLException {
        setText(index, value, Errors.notNegative(length, "a length"));
    }

    @Override
    public void setNClob(int index, @Nullable NClob value) throws SQLException {
        setCharacterStream(index, value == null ? null : value.getCharacterStream());
    }

    @Override
    public void setClob(int index, @Nullable Reader value, long length) throws SQLException {
        setText(index, value, Errors.notNegative(length, "a length"));
    }

    @Override
    public void setBlob(int index, @Nullable InputStream value, long length) throws SQLException {
        setBinaryStream(index, value == null ? null : ByteStreams.limit(value, Errors.notNegative(length, "a length")));
    }

    @Override
    public void setNClob(int index, @Nullable Reader value, long length) throws SQLException {
        setText(index, value, Errors.notNegative(length, "a length"));
    }

    @Override
    public void setSQLXML(int index, SQLXML value) throws SQLException {
        throw Errors.unsupported("setSQLXML");
    }

    @Override
    public void setAsciiStream(int index, @Nullable InputStream value, long length) throws SQLException {
        setCharacterStream(
                index, value == null ? null : new InputStreamReader(value, StandardCharsets.US_ASCII), length);
    }

    @Override
    public void setBinaryStream(int index, @Nullable InputStream value, long length) throws SQLException {
        setBinaryStream(index, value == null ? null : ByteStreams.limit(value, Errors.notNegative(length, "a length")));
    }

    @Override
    public void setCharacterStream(int index, @Nullable Reader value, long length) throws SQLException {
        setText(index, value, Errors.notNegative(length, "a length"));
    }

    @Override
    public void setAsciiStream(int index, @Nullable InputStream value) throws SQLException {
        setAsciiStream(index, value, Long.MAX_VALUE);
    }

    @Override
    public void setBinaryStream(int index, @Nullable InputStream value) throws SQLException {
        try {
            setObject(index, value == null ? null : value.readAllBytes());
        } catch (IOException e) {
            throw Errors.of("parameter " + index + " cannot be read: " + e.getMessage(), "58030", e);
        }
    }

    @Override
    public void setCharacterStream(int index, @Nullable Reader value) throws SQLException {
        setText(index, value, Long.MAX_VALUE);
    }

    @Override
    public void setNCharacterStream(int index, @Nullable Reader value) throws SQLException {
        setText(index, value, Long.MAX_VALUE);
    }

    @Override
    public void setClob(int index, @Nullable Reader value) throws SQLException {
        setText(index, value, Long.MAX_VALUE);
    }

    @Override
    public void setBlob(int index, @Nullable InputStream value) throws SQLException {
        setBinaryStream(index, value);
    }

    @Override
    public void setNClob(int index, @Nullable Reader value) throws SQLException {
        setText(index, value, Long.MAX_VALUE);
    }

    private static LocalDateTime seenIn(Calendar calendar, Timestamp moment) {
        return LocalDateTime.ofInstant(moment.toInstant(), Cell.zone(calendar));
    }

    private void setText(int index, @Nullable Reader value, long length) throws SQLException {
        try {
            String text = value == null ? null : CharStreams.toString(value);
            setObject(index, text == null ? null : text.substring(0, (int) Math.min(length, text.length())));
        } catch (IOException e) {
            throw Errors.of("parameter " + index + " cannot be read: " + e.getMessage(), "58030", e);
        }
    }
}
