package org.agoradb.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Optional;
import org.agoradb.core.access.Rights;
import org.agoradb.core.command.Administration;
import org.junit.jupiter.api.Test;

class LoginsTest {
    private static final Roll ROLL = Roll.EMPTY.with(Amendments.of(
            new Administration.CreateRole(
                    "ann",
                    false,
                    new Administration.Attributes(Optional.of(true), Optional.empty(), Optional.of("caf\u00e9"))),
            Rights.unlimited("root"),
            Roll.EMPTY));

    private final ManualTicker ticker = new ManualTicker();
    private final Logins logins = new Logins(() -> ROLL, new Denials(), ticker);

    @Test
    void fiveWrongGuessesShutOneAddressOutForAMinute() {
        for (int guess = 0; guess < 5; guess++) {
            assertThatThrownBy(() -> logins.admit(from("a"), "ann", "tea"))
                    .hasMessageContaining("password authentication failed");
        }
        assertThatThrownBy(() -> logins.admit(from("a"), "ann", "caf\u00e9"))
                .hasMessageContaining("too many failed logins");
        assertThat(logins.admit(from("b"), "ann", "caf\u00e9")).isEqualTo("ann");
        ticker.advance(Duration.ofSeconds(61));
        assertThat(logins.admit(from("a"), "ann", "caf\u00e9")).isEqualTo("ann");
    }

    @Test
    void anAccentMatchesHoweverAKeyboardComposesIt() {
        assertThat(logins.admit(from("a"), "ann", "cafe\u0301")).isEqualTo("ann");
    }

    @Test
    void equalPasswordsHaveDifferentHashes() {
        assertThat(Passwords.hash("same").getHash())
                .isNotEqualTo(Passwords.hash("same").getHash());
    }

    private static Visitor from(String address) {
        return new Visitor(address, true, Optional.empty());
    }

    @Test
    void nobodyLogsInAsASiteEvenWhileTheFederationIsOpen() {
        Logins open = new Logins(() -> Roll.EMPTY, new Denials(), new ManualTicker());
        Visitor local = new Visitor("127.0.0.1", false, Optional.empty());

        assertThat(open.admit(local, "paris", "")).isEqualTo("paris");
        assertThatThrownBy(() -> open.admit(local, "site:paris", "")).hasMessageContaining("not permitted to log in");
    }
}
