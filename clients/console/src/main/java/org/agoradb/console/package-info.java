/**
 * What a site serves over HTTP.
 *
 * <pre>
 * browser ──▶ WebServer ──▶ Routes ──▶ Provenance      is it meant for this site, and from its own pages?
 *                             ├──────▶ Content         the pages' files, which hold no data
 *                             └──────▶ Desk ──▶ Conversation ──▶ the site's SQL service
 * </pre>
 *
 * The pages know nothing that SQL does not tell their user. A login gives a <b>token</b>, and each request with it is a
 * <b>conversation</b>: one SQL session that runs the request's statements and ends.
 */
@NullMarked
package org.agoradb.console;

import org.jspecify.annotations.NullMarked;
