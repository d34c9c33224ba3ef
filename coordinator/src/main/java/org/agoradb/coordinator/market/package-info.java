/**
 * Buying a query. The {@code Buyer} puts its plans up for <i>auction</i> on the user's <i>terms</i>, takes the best deal
 * as its <i>purchase</i>, and awards the tasks. The <i>run</i> then watches them and hands over the rows.
 */
@NullMarked
package org.agoradb.coordinator.market;

import org.jspecify.annotations.NullMarked;
