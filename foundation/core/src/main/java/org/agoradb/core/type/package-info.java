/**
 * SQL's types and values, with PostgreSQL's rules for reading, writing, comparing and converting them.
 *
 * <p>A value is a plain Java object, and NULL is {@code null}: Boolean; Long for every integer; BigDecimal; Float;
 * Double; String; ByteString; UUID; LocalDate; LocalTime; LocalDateTime; Instant; {@link Interval}. A {@code CHAR(n)}
 * is held without its trailing blanks and padded only in a query's result.
 */
@NullMarked
package org.agoradb.core.type;

import org.jspecify.annotations.NullMarked;
