package org.agoradb.daemon;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Set;
import org.agoradb.core.config.Section;
import org.agoradb.core.id.SiteId;
import org.agoradb.daemon.identity.Tls;

/** Writes a new site's {@code site.toml}, with a comment on each key. */
final class ConfigText {
    private ConfigText() {}

    static String of(SiteConfig config) {
        return """
                # The site's name in SQL. It cannot change once the site is in a federation.
                name = "%s"

                # Where it serves clients and other sites. Anything but loopback needs [tls].
                listen = "%s"

                # Where other sites reach it, if that is not where it listens.
                %s

                # Any site of the federation, needed only for the first start. Without it, this site founds one.
                %s

                # Where it serves the console, /metrics, /health and /ready, or "none". The default is 100 ports past listen.
                # http = "127.0.0.1:7501"

                # How long changed rows can still be read with FOR SYSTEM_TIME AS OF.
                # retention = "15m"

                # All the memory that its process may take. The default is 4GB, or half of a smaller machine.
                # memory = "4GB"

                # How many of the machine's cores it counts on. The default is all, which suits a site that has them to itself.
                %s

                # Whether it is a backbone server of the yellow pages, and what else it keeps of them. By default the oldest sites serve.
                # [yellow_pages]
                # backbone = true
                # subscribe = ["kind = 'data' AND theme = 'weather'"]

                # Classes of sites, for ALTER TABLE ... RESTRICT TO CLASS. This site is in each.
                # [trust]
                # partners = ["paris", "tokyo"]

                # The sites at which users may be changed and sites expelled. The default is any.
                %s

                # Mutual TLS from PEM files, named relative to this folder. The certificate's common name is the
                # site's name, and it must be valid for the host of the site's address.
                %s
                """.formatted(
                        config.name(),
                        config.listen(),
                        config.address().equals(config.listen())
                                ? "# address = \"db1.example.org:7401\""
                                : key("address", config.address()),
                        config.join() == null ? "# join = \"db2.example.org:7401\"" : key("join", config.join()),
                        config.cores().isPresent() ? "cores = " + config.cores().getAsInt() : "# cores = 4",
                        config.safeguards().keepers().isEmpty()
                                ? off(security(Set.of(config.name())))
                                : security(config.safeguards().keepers()),
                        config.tls() == null ? off(tls(Tls.named("site"))) : tls(config.tls()));
    }

    private static String security(Set<SiteId> keepers) {
        return "[security]\nkeepers = " + Section.spelled(keepers);
    }

    private static String tls(Tls files) {
        List<String> lines = Lists.newArrayList(
                "[tls]",
                key("certificate", files.certificate()),
                key("key", files.key()),
                key("authority", files.authority()));
        files.authorityKey().ifPresent(file -> lines.add(key("authority_key", file)));
        files.issuer().ifPresent(site -> lines.add(key("issuer", site)));
        return String.join("\n", lines);
    }

    private static String key(String name, Object value) {
        return name + " = \"" + value + "\"";
    }

    private static String off(String lines) {
        return lines.replaceAll("(?m)^", "# ");
    }
}
