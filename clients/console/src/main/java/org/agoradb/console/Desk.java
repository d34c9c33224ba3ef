package org.agoradb.console;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.io.BaseEncoding;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.agoradb.core.error.Problem;

/** Logs browsers in, and runs their errands. A page sends its token itself, as a cookie would go to every port of the host. */
final class Desk {
    static final int MOST_CONVERSATIONS = 16;
    private static final int MOST_TOKENS = 10_000;
    private static final int TOKEN_BYTES = 32;
    private static final int LONGEST_NAME = 1024;
    private static final Duration TOKEN_LIFE = Duration.ofHours(12);

    record Pass(String user, String token) {}

    private record Holder(String user, String passwordMark) {}

    private record Key(String token, String errand) {}

    private final Backend backend;
    private final SecureRandom random = new SecureRandom();
    private final Cache<String, Holder> users = Caffeine.newBuilder()
            .maximumSize(MOST_TOKENS)
            .expireAfterWrite(TOKEN_LIFE)
            .build();
    private final Semaphore room = new Semaphore(MOST_CONVERSATIONS);
    private final Map<Key, Conversation> running = new ConcurrentHashMap<>();

    Desk(Backend backend) {
        this.backend = backend;
    }

    Backend backend() {
        return backend;
    }

    /** With no name it is the operating system's user, as it is for the driver. */
    Pass logIn(Backend.Guest guest, String name, String password) {
        if (name.length() > LONGEST_NAME) {
            throw Problem.PAST_LIMIT.with("a user's name has up to " + LONGEST_NAME + " characters");
        }
        String user = backend.admit(guest, name.isEmpty() ? System.getProperty("user.name") : name, password);
        byte[] secret = new byte[TOKEN_BYTES];
        random.nextBytes(secret);
        Pass pass = new Pass(user, BaseEncoding.base16().encode(secret));
        users.put(pass.token(), new Holder(user, backend.passwordMark(user)));
        return pass;
    }

    /** Gives whether the token was still good. */
    boolean logOut(String token) {
        return users.asMap().remove(token) != null;
    }

    Transcript run(Backend.Guest guest, String token, Errand errand) {
        Holder holder = users.getIfPresent(token);
        if (holder == null || !holder.passwordMark().equals(backend.passwordMark(holder.user()))) {
            throw Problem.NOT_AUTHENTICATED.with("you are not logged in");
        }
        String user = holder.user();
        backend.readmit(guest, user);
        if (!room.tryAcquire()) {
            throw Problem.TOO_BUSY.with("requests from browsers: a site serves " + MOST_CONVERSATIONS + " at once");
        }
        Key key = new Key(token, errand.id());
        try (Conversation conversation = new Conversation(backend.sql(), errand)) {
            running.put(key, conversation);
            return conversation.holdAs(user);
        } finally {
            running.remove(key);
            room.release();
        }
    }

    /** Gives whether the errand was running. */
    boolean cancel(String token, String errand) {
        Optional<Conversation> conversation = Optional.ofNullable(running.get(new Key(token, errand)));
        conversation.ifPresent(Conversation::cancel);
        return conversation.isPresent();
    }
}
