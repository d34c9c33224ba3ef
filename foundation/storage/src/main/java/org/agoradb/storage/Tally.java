package org.agoradb.storage;

/** How many rows a transaction has changed in one fragment. */
record Tally(long inserted, long deleted) {
    Tally plus(Tally other) {
        return new Tally(inserted + other.inserted, deleted + other.deleted);
    }
}
