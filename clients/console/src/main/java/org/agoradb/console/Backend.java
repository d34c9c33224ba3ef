package org.agoradb.console;

import io.grpc.Channel;
import java.security.cert.X509Certificate;
import java.util.List;

/** What the console needs of a site that takes clients. */
public interface Backend {
    /** The other end of a connection, with the certificates that it showed. */
    record Guest(String address, List<X509Certificate> chain) {}

    /** Logs a guest in as the SQL service would, and gives the user's name. */
    String admit(Guest guest, String claimedName, String password);

    /** Throws if a user who was admitted earlier may no longer log in. */
    void readmit(Guest guest, String user);

    /** Changes whenever the user's password does, and gives nothing of it away. */
    String passwordMark(String user);

    /** To a SQL service that takes its caller's word for the user. */
    Channel sql();

    /** In Prometheus's text format. */
    String metrics();
}
