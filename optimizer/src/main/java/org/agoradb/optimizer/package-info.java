/**
 * Turns SQL into a command, which depends only on the statement and its {@code Context}, and so can be kept.
 *
 * <pre>
 * text -parse-> syntax -bind-> plan -rewrite, order-> better plan -fragment-> tasks in strides
 * </pre>
 *
 * <p>A write is a query for its affected rows ({@code change}), and a definition is checked here and stored elsewhere
 * ({@code define}). Only this package is for other modules.
 */
@NullMarked
package org.agoradb.optimizer;

import org.jspecify.annotations.NullMarked;
