package org.agoradb.security;

import com.google.common.base.Ticker;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.Monitor;
import java.time.Duration;
import java.util.function.Supplier;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.RosterEntry;
import org.jspecify.annotations.Nullable;

/** Decides who a client is. */
public final class Logins {
    private static final Duration PERIOD = Duration.ofMinutes(1);
    private static final int FAILURES_AS_ONE_USER = 5;
    private static final int FAILURES_IN_ALL = 50;
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private record Guesser(String address, HashCode user) {}

    private final Supplier<Roll> roll;
    private final Denials denials;
    private final Tally<Guesser> byUser;
    private final Tally<String> byAddress;

    /** One hash at a time bounds the memory, and guesses that are sent together are still counted one by one. */
    private final Monitor turn = new Monitor(true);

    public Logins(Supplier<Roll> roll, Denials denials, Ticker ticker) {
        this.roll = roll;
        this.denials = denials;
        byUser = new Tally<>(PERIOD, ticker);
        byAddress = new Tally<>(PERIOD, ticker);
    }

    /** Gives the user's name. */
    public String admit(Visitor visitor, String claimedName, String password) {
        String user = visitor.certifiedName().orElse(claimedName);
        Roll known = roll.get();
        try {
            if (visitor.encrypted() && visitor.certifiedName().isEmpty()) {
                checkPassword(visitor.address(), user, password, known.roles().get(user));
            }
            known.rights(user);
            if (user.startsWith(SiteId.CHORES)
                    || (!known.isOpen() && !known.role(user).getLogin())) {
                throw Problem.NOT_AUTHENTICATED.with("role \"" + user + "\" is not permitted to log in");
            }
            return user;
        } catch (AgoraException e) {
            throw denials.noted("a login", visitor.address(), e);
        }
    }

    /** A stranger learns nothing from the answer, or from its delay, about which users there are. */
    private void checkPassword(String address, String user, String password, RosterEntry.@Nullable Role role) {
        if (password.isEmpty()) {
            throw Problem.NO_PASSWORD.with();
        }
        Guesser guesser = new Guesser(address, Hashing.sha256().hashUnencodedChars(user));
        requireTriesLeft(guesser);
        if (!turn.enter(PATIENCE)) {
            throw Problem.TOO_BUSY.with("logins at once");
        }
        try {
            requireTriesLeft(guesser);
            if (!Passwords.matches(
                    password, role != null && role.hasPassword() ? role.getPassword() : Passwords.NONE)) {
                byUser.add(guesser);
                byAddress.add(address);
                throw Problem.WRONG_PASSWORD.with(user);
            }
        } finally {
            turn.leave();
        }
    }

    private void requireTriesLeft(Guesser guesser) {
        if (byUser.count(guesser) >= FAILURES_AS_ONE_USER || byAddress.count(guesser.address()) >= FAILURES_IN_ALL) {
            throw Problem.NOT_AUTHENTICATED
                    .with("too many failed logins from " + guesser.address())
                    .hint("Try again in a minute.");
        }
    }
}
