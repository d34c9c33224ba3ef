package org.agoradb.jdbc;

import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.util.List;
import org.agoradb.proto.Type;

/** The types that the places of a statement's parameters take. One that takes any is given as text. */
final class ParameterTypes extends Resource implements ParameterMetaData {
    private final List<Type> types;

    ParameterTypes(List<Type> types) {
        this.types = types;
    }

    @Override
    public int getParameterCount() {
        return types.size();
    }

    @Override
    public int isNullable(int index) {
        return parameterNullableUnknown;
    }

    @Override
    public boolean isSigned(int index) throws SQLException {
        return Number.class.isAssignableFrom(ColumnType.of(type(index)).javaClass());
    }

    @Override
    public int getPrecision(int index) throws SQLException {
        return type(index).getPrecision();
    }

    @Override
    public int getScale(int index) throws SQLException {
        return type(index).getScale();
    }

    @Override
    public int getParameterType(int index) throws SQLException {
        return ColumnType.of(type(index)).code();
    }

    @Override
    public String getParameterTypeName(int index) throws SQLException {
        return ColumnType.of(type(index)).name();
    }

    @Override
    public String getParameterClassName(int index) throws SQLException {
        return ColumnType.of(type(index)).javaClass().getName();
    }

    @Override
    public int getParameterMode(int index) {
        return parameterModeIn;
    }

    private Type type(int index) throws SQLException {
        if (index < 1 || index > types.size()) {
            throw Errors.badArgument("there is no parameter " + index + " in a statement of " + types.size());
        }
        return types.get(index - 1);
    }
}
