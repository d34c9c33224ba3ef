/**
 * What text search means. These functions of two texts define every answer; an index only rules rows out beforehand, by
 * the same <b>stems</b> and <b>trigrams</b>.
 */
@NullMarked
package org.agoradb.core.search;

import org.jspecify.annotations.NullMarked;
