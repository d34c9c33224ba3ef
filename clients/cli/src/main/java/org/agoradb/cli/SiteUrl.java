package org.agoradb.cli;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import picocli.CommandLine.Option;

/** The option that says which site a command talks to. */
final class SiteUrl {
    @Option(
            names = "--url",
            defaultValue = "${env:AGORA_URL:-jdbc:agora://127.0.0.1:7401}",
            paramLabel = "U",
            description = "Default: AGORA_URL, then jdbc:agora://127.0.0.1:7401.")
    String url = "";

    Connection connect(Properties settings) throws SQLException {
        if (!url.startsWith("jdbc:agora:")) {
            throw new CommandFailure("'" + url + "' is not a URL such as jdbc:agora://127.0.0.1:7401");
        }
        return DriverManager.getConnection(url, settings);
    }
}
