package org.agoradb.security;

import java.util.Optional;

/**
 * What the transport knows of a client.
 *
 * @param encrypted false on a site without TLS, which takes its clients at their word
 * @param certifiedName the name in its certificate, if it showed one
 */
public record Visitor(String address, boolean encrypted, Optional<String> certifiedName) {}
