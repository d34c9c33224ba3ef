package org.agoradb.cli;

import com.google.common.net.HostAndPort;
import java.io.Console;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Function;
import org.agoradb.core.error.Problem;
import org.agoradb.daemon.identity.Tls;
import picocli.CommandLine.Option;

/** The option that says which site a command talks to. */
final class SiteUrl {
    @Option(
            names = "--url",
            defaultValue = "${env:AGORA_URL:-jdbc:agora://127.0.0.1:7401}",
            paramLabel = "U",
            description = "Default: AGORA_URL, then jdbc:agora://127.0.0.1:7401.")
    String url = "";

    @SuppressWarnings("SystemConsoleNull") // On later JDKs a console without a terminal gives no password.
    Connection connect(Properties settings) throws SQLException {
        if (!url.startsWith("jdbc:agora:")) {
            throw new CommandFailure(
                    "'" + url.replaceFirst("(?s)\\?.*", "") + "' is not a URL such as jdbc:agora://127.0.0.1:7401");
        }
        Optional.ofNullable(System.getenv("AGORA_PASSWORD"))
                .ifPresent(password -> settings.setProperty("password", password));
        try {
            return DriverManager.getConnection(url, settings);
        } catch (SQLException e) {
            Console terminal = System.console();
            if (!Problem.NO_PASSWORD.with().getMessage().equals(e.getMessage())) {
                throw e;
            } else if (terminal == null) {
                throw new CommandFailure(
                        e.getMessage() + "; set AGORA_PASSWORD, or give tls_certificate and tls_key in the URL");
            }
            settings.setProperty(
                    "password",
                    new String(Objects.requireNonNullElse(terminal.readPassword("Password: "), new char[0])));
            return DriverManager.getConnection(url, settings);
        }
    }

    /** The URL of a site, for the holder of some files in a folder. */
    static String of(HostAndPort site, Tls files, Path folder) {
        Function<Path, String> spelled =
                file -> folder.resolve(file).toUri().normalize().getRawPath().replace("&", "%26");
        return "jdbc:agora://%s?tls_certificate=%s&tls_key=%s&tls_authority=%s"
                .formatted(
                        site,
                        spelled.apply(files.certificate()),
                        spelled.apply(files.key()),
                        spelled.apply(files.authority()));
    }
}
