/** What the files that a site's owner edits have in common: strict TOML with CEL formulas, mistakes reported by line, and rereading. */
@NullMarked
package org.agoradb.core.config;

import org.jspecify.annotations.NullMarked;
