/**
 * Databases that are reached through JDBC.
 *
 * <p>A source's own comparisons may differ from Agora's, so each of its columns is read through an <b>exact</b> expression
 * that has Agora's type and order: text by code point, no zero dates, no unsigned arithmetic. A plan is then written over
 * those, or refused as {@link org.agoradb.providers.sql.Inexact} and computed by the site. A {@link org.agoradb.providers.sql.Dialect} holds all that is
 * particular to one product.
 */
@NullMarked
package org.agoradb.providers.sql;

import org.jspecify.annotations.NullMarked;
