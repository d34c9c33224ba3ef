package org.agoradb.testing.script;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.agoradb.testing.Client;
import org.agoradb.testing.Federation;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ScriptTest {
    private static final String SCRIPTS = "org.agoradb.testing.script.Script#all";

    private static Federation single;
    private static ShuffledMarket market;

    @BeforeAll
    static void start() throws IOException {
        single = Federation.of(1);
        market = new ShuffledMarket();
    }

    @AfterAll
    static void stop() throws Exception {
        single.close();
        market.close();
    }

    @ParameterizedTest
    @MethodSource(SCRIPTS)
    void passesOnOneSite(Script script) throws SQLException {
        try (Client client = single.connect(1)) {
            assertThat(ScriptRun.faults(script, client, Layouts::whole)).isEmpty();
        }
    }

    @ParameterizedTest
    @MethodSource(SCRIPTS)
    @Tag("thorough")
    void passesOnThreeSitesAsWritten(Script script) throws SQLException {
        try (Client client = market.federation().connect(1)) {
            assertThat(ScriptRun.faults(script, client, UnaryOperator.identity()))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @MethodSource(SCRIPTS)
    void passesOnThreeSitesWithShuffledPlacementAndPrices(Script script) throws SQLException {
        Random random = new Random(ShuffledMarket.SEED * 31 + script.name().hashCode());
        try (Client client = market.connect(random)) {
            assertThat(ScriptRun.faults(script, client, Layouts.shuffled(script, random)))
                    .isEmpty();
        }
    }

    /** A backup relies on this: a view is kept as a plan, and its SQL is written from that. */
    @ParameterizedTest
    @MethodSource(SCRIPTS)
    @Tag("thorough")
    void passesWithEachQueryAsAViewMadeAgainFromItsDefinition(Script script) throws SQLException {
        try (Client client = single.connect(1)) {
            Remade views = new Remade(client, script);
            assertThat(ScriptRun.faults(script, client, sql -> views.inPlaceOf(Layouts.whole(sql))))
                    .isEmpty();
        }
    }

    @Test
    void theRunnerNoticesEveryKindOfFault() throws SQLException {
        Script wrong = Script.parse("wrong", """
                query I
                SELECT 1
                ----
                2

                statement error
                SELECT 1

                statement error 42P01
                SELECT 1 / 0

                statement ok
                SELECT 1 / 0
                """.lines().toList());
        try (Client client = single.connect(1)) {
            assertThat(ScriptRun.faults(wrong, client, Layouts::whole)).hasSize(4);
        }
    }
}
