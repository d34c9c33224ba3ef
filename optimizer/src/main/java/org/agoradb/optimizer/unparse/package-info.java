/**
 * Definitions as SQL that makes them again. The catalog keeps views, defaults and checks as bound plans, not as text,
 * so the SQL is written from those: under today's names, and with every conversion spelled out.
 */
@NullMarked
package org.agoradb.optimizer.unparse;

import org.jspecify.annotations.NullMarked;
