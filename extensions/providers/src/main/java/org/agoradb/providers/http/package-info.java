/**
 * Web services as tables. An <b>endpoint</b> is one table: a path with a place for each parameter, and a way to find rows
 * and columns in the <b>document</b> that comes back. Only the owner's config says where a call goes.
 */
@NullMarked
package org.agoradb.providers.http;

import org.jspecify.annotations.NullMarked;
