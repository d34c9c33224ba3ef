package org.agoradb.core.id;

/** A fragment, numbered from 1 within its table. A number is never reused. */
public record FragmentId(TableId table, int number) {}
