package org.agoradb.fragmentmarket;

import org.agoradb.catalog.Holdings;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.Peers;
import org.agoradb.storage.Storage;
import org.agoradb.transactions.Transactions;

/** The parts of a site through which rows come and go. */
public record Depot(SiteId self, Storage storage, Holdings holdings, Transactions transactions, Peers peers) {}
