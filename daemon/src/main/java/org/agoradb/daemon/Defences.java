package org.agoradb.daemon;

import com.google.common.base.Ticker;
import com.google.common.hash.Hashing;
import io.grpc.BindableService;
import io.grpc.Channel;
import io.grpc.ServerInterceptors;
import io.grpc.ServerServiceDefinition;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.agoradb.console.Backend;
import org.agoradb.coordinator.session.Porter;
import org.agoradb.coordinator.session.SqlService;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.Peers;
import org.agoradb.daemon.identity.Connections;
import org.agoradb.daemon.identity.Credentials;
import org.agoradb.daemon.identity.Identity;
import org.agoradb.daemon.identity.Invitations;
import org.agoradb.daemon.identity.Issuer;
import org.agoradb.daemon.identity.Renewal;
import org.agoradb.proto.RosterEntry;
import org.agoradb.security.Checkpoint;
import org.agoradb.security.Denials;
import org.agoradb.security.Logins;
import org.agoradb.security.Roster;
import org.agoradb.security.Visitor;
import org.agoradb.security.Warrants;
import org.agoradb.storage.Storage;
import org.agoradb.yellowpages.Dialer;

/** What a site needs in order to know whom it is talking to, wired together. */
final class Defences {
    final Denials denials = new Denials();
    final SiteId self;
    final LiveConfig config;
    final Optional<Credentials> credentials;
    final Optional<Warrants> warrants;
    final Roster roster;
    final Gate gate;
    private final Logins logins;

    private final Network network;
    private final Invitations invitations;

    Defences(SiteFolder folder, SiteConfig first, Network network, Storage storage, InstantSource wall) {
        this.network = network;
        self = first.name();
        invitations = folder.invitations();
        config = new LiveConfig(folder, first);
        credentials = network.credentials();
        warrants = credentials.map(notary -> new Warrants(self, notary, wall, Ticker.systemTicker()));
        roster = new Roster(self, storage.records("roster"), config::safeguards);
        gate = new Gate(self, credentials, roster::isExpelled, denials);
        logins = new Logins(roster::roll, denials, Ticker.systemTicker());
    }

    /** {@code links} lie between the signing of a message and its sending. */
    Peers peers(Function<SiteId, String> addresses, UnaryOperator<Peers> links) {
        Peers checked = links.apply(site -> site.equals(self)
                ? network.toSelf()
                : gate.towards(Optional.of(site), network.to(addresses.apply(site))));
        return warrants.map(signer -> signer.signing(checked)).orElse(checked);
    }

    /** For calling an address, at which any site of the federation will do. */
    Dialer dialer() {
        return new Dialer() {
            @Override
            public Channel to(String address) {
                return gate.towards(Optional.empty(), network.to(address));
            }

            @Override
            public Channel toSelf() {
                return network.toSelf();
            }

            @Override
            public void redial(String address) {
                network.redial(address);
            }

            @Override
            public void hangUp(String address) {
                network.hangUp(address);
            }

            @Override
            public void release(String address) {
                network.release(address);
            }
        };
    }

    Porter porter() {
        return new Porter() {
            @Override
            public String admit(String claimedName, String password) {
                return logins.admit(gate.visitor(), claimedName, password);
            }

            @Override
            public int statementsPerUser() {
                return config.safeguards().limits().statementsPerUser();
            }
        };
    }

    /** The console's guests log in as other clients do, and count towards the same limits on guesses. */
    Backend backend(Supplier<String> metrics) {
        return new Backend() {
            @Override
            public String admit(Guest guest, String claimedName, String password) {
                Optional<String> certified = credentials
                        .filter(unused -> !guest.chain().isEmpty())
                        .map(known -> known.identify(guest.chain()))
                        .filter(Identity::user)
                        .map(Identity::name);
                return logins.admit(
                        new Visitor(guest.address(), credentials.isPresent(), certified), claimedName, password);
            }

            @Override
            public void readmit(Guest guest, String user) {
                String unused = logins.admit(
                        new Visitor(guest.address(), credentials.isPresent(), Optional.of(user)), user, "");
            }

            @Override
            public String passwordMark(String user) {
                RosterEntry.Role role = roster.roll().roles().getOrDefault(user, RosterEntry.Role.getDefaultInstance());
                return Hashing.sha256()
                        .hashBytes(role.getPassword().toByteArray())
                        .toString();
            }

            @Override
            public Channel sql() {
                return network.toSelf();
            }

            @Override
            public String metrics() {
                return metrics.get();
            }
        };
    }

    /** Only {@code forSites} are behind the gate. */
    void serve(SqlService clients, List<BindableService> forSites, Checkpoint checkpoint) throws IOException {
        List<ServerServiceDefinition> outer = new ArrayList<>();
        outer.add(ServerInterceptors.intercept(clients.service(), new Connections()));
        credentials
                .map(own -> new Issuer(config::tls, invitations, own, roster::isExpelled, denials))
                .ifPresent(issuer -> outer.add(ServerInterceptors.intercept(issuer, new Connections())));
        forSites.forEach(service -> outer.add(ServerInterceptors.intercept(service, checkpoint, gate)));
        List<ServerServiceDefinition> inner = new ArrayList<>();
        inner.add(clients.vouched().bindService());
        forSites.forEach(service -> inner.add(ServerInterceptors.intercept(service, checkpoint, gate.within())));
        network.serve(
                outer, inner, new Turnstile(() -> config.safeguards().limits().connectionsPerAddress()));
    }

    /** Other sites see a new certificate only on new connections. */
    void reread() {
        config.reread(tls -> {
            if (credentials.orElseThrow().reread(tls)) {
                network.reconnect();
            }
        });
    }

    void renewCertificate(Peers peers) {
        credentials.ifPresent(own -> new Renewal(config::tls, own, peers).renewIfDue());
    }
}
