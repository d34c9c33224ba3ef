/**
 * The JDBC driver. A connection is a <i>session</i> at one site, and each execution of a statement is one
 * <i>call</i>, whose rows are fetched as the application reads them. Every failure is an {@code SQLException} with a
 * SQLSTATE.
 */
@NullMarked
package org.agoradb.jdbc;

import org.jspecify.annotations.NullMarked;
