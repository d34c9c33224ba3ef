package org.agoradb.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import java.net.URLDecoder;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A connection's URL together with its properties, which override it.
 *
 * @param password empty without TLS, so that it never travels in the clear
 * @param tls the PEM files, by option; empty for a connection without TLS
 * @param settings everything that is for the site to judge
 * @param loginSeconds how long to wait for a site; 0 for as long as {@code DriverManager} says
 */
record Url(
        List<HostAndPort> sites,
        String user,
        String password,
        Map<String, String> tls,
        Map<String, String> settings,
        int loginSeconds) {
    static final String CERTIFICATE = "tls_certificate";
    static final String KEY = "tls_key";
    static final String AUTHORITY = "tls_authority";

    private static final int DEFAULT_PORT = 7401;
    private static final Pattern SYNTAX = Pattern.compile("jdbc:agora://([^/?]+)(?:/([^?]*))?(?:\\?(.*))?");

    static Url parse(String url, Properties properties) throws SQLException {
        Matcher parts = SYNTAX.matcher(url);
        if (!parts.matches()) {
            throw invalid("it is not of the form jdbc:agora://HOST:PORT[/SCHEMA][?NAME=VALUE&...]");
        }
        Map<String, String> options = new HashMap<>();
        if (parts.group(2) != null && !parts.group(2).isEmpty()) {
            options.put("schema", decode(parts.group(2)));
        }
        for (String option : Splitter.on('&').omitEmptyStrings().split(Objects.toString(parts.group(3), ""))) {
            List<String> pair = Splitter.on('=').limit(2).splitToList(option);
            if (pair.size() < 2) {
                // It may be the rest of a password with an & in it.
                throw invalid(
                        options.containsKey("password") ? "an option has no value" : "'" + option + "' has no value");
            }
            options.put(decode(pair.get(0)), decode(pair.get(1)));
        }
        properties.stringPropertyNames().forEach(name -> options.put(name, properties.getProperty(name)));
        String password = Objects.toString(options.remove("password"), "");
        String user = Objects.toString(options.remove("user"), "");
        Map<String, String> tls = takeTls(options);
        return new Url(
                sites(parts.group(1)),
                user.isEmpty() ? System.getProperty("user.name") : user,
                tls.isEmpty() ? "" : password,
                tls,
                options,
                0);
    }

    Url waiting(int seconds) {
        return new Url(sites, user, password, tls, settings, seconds);
    }

    @Override
    public String toString() {
        return user + " at " + sites;
    }

    private static List<HostAndPort> sites(String list) throws SQLException {
        List<HostAndPort> sites = new ArrayList<>();
        for (String site : Splitter.on(',').trimResults().split(list)) {
            try {
                sites.add(HostAndPort.fromString(site).withDefaultPort(DEFAULT_PORT));
            } catch (IllegalArgumentException e) {
                throw invalid("'" + site + "' is not HOST:PORT");
            }
        }
        return sites;
    }

    private static Map<String, String> takeTls(Map<String, String> options) throws SQLException {
        Map<String, String> tls = new HashMap<>(options);
        tls.keySet().retainAll(Set.of(CERTIFICATE, KEY, AUTHORITY));
        options.keySet().removeAll(tls.keySet());
        if (!tls.isEmpty() && (!tls.containsKey(AUTHORITY) || tls.size() == 2)) {
            throw invalid("TLS needs " + AUTHORITY + ", and either both or neither of " + CERTIFICATE + " and " + KEY);
        }
        return tls;
    }

    private static String decode(String text) throws SQLException {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw invalid("it has a % that is not written %25");
        }
    }

    private static SQLException invalid(String reason) {
        return Errors.of("invalid URL: " + reason, Errors.CANNOT_CONNECT);
    }
}
