package org.agoradb.coordinator.system;

import com.google.common.base.Strings;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.market.Money;
import org.agoradb.core.schema.SystemTable;
import org.agoradb.core.type.SqlType;
import org.jspecify.annotations.Nullable;

/** A table of schema {@code agora} as it is declared: each column with the way to get its value from a {@code T}. */
public final class Columns<T> {
    public static final SqlType CREDITS = SqlType.decimal(19, 6);
    public static final SqlType MILLIS = SqlType.decimal(19, 3);

    private final List<String> names = new ArrayList<>();
    private final List<SqlType> types = new ArrayList<>();
    private final List<Function<T, ? extends @Nullable Object>> values = new ArrayList<>();

    /** Views refer to a system table's columns by position, so a new one goes last. */
    public Columns<T> add(String name, SqlType type, Function<T, ? extends @Nullable Object> value) {
        names.add(name);
        types.add(type);
        values.add(value);
        return this;
    }

    /** The empty text is shown as NULL. */
    public Columns<T> text(String name, Function<T, ?> value) {
        return add(
                name, SqlType.TEXT, row -> Strings.emptyToNull(value.apply(row).toString()));
    }

    public Columns<T> credits(String name, Function<T, Optional<Money>> value) {
        return add(name, CREDITS, row -> value.apply(row).map(Money::credits).orElse(null));
    }

    Columns<T> millis(String name, Function<T, Optional<Duration>> value) {
        return add(
                name,
                MILLIS,
                row -> value.apply(row)
                        .map(delay -> BigDecimal.valueOf(delay.toNanos() / 1000, 3))
                        .orElse(null));
    }

    /** NULL where the value is empty. */
    Columns<T> number(String name, Function<T, Optional<? extends Number>> value) {
        return add(
                name,
                SqlType.INTEGER,
                row -> value.apply(row).map(Number::longValue).orElse(null));
    }

    public SystemTable table(String name, Supplier<? extends Collection<T>> source) {
        return table(SystemSchema.NAME, name, source);
    }

    SystemTable table(String schema, String name, Supplier<? extends Collection<T>> source) {
        return new SystemTable(
                new QualifiedName(schema, name),
                names,
                types,
                () -> source.get().stream().map(this::row).toList());
    }

    private List<@Nullable Object> row(T source) {
        List<@Nullable Object> row = new ArrayList<>();
        values.forEach(value -> row.add(value.apply(source)));
        return row;
    }
}
