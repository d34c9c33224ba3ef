package org.agoradb.streams.steward;

import org.agoradb.coordinator.books.Cashier;
import org.agoradb.ledger.Ledger;

/** The books from which a site pays hosts and charges its users. */
public record Till(Ledger ledger, Cashier cashier) {}
