package org.agoradb.storage;

/** A transaction's mark on the versions that it writes at this site. It is a reading of the site's clock. */
public record Stamp(long value) {}
