package org.agoradb.optimizer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.time.Instant;
import java.util.Random;
import org.agoradb.core.command.Query;
import org.agoradb.core.error.AgoraException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlanCacheTest {
    private final Shop shop = new Shop();

    @Test
    void plansAgainOnlyWhenTheCatalogHasChanged() {
        String sql = "SELECT count(*) FROM orders";
        Query first = shop.query(sql);
        assertThat(shop.query(sql).pushed()).isSameAs(first.pushed());
        shop.table("other (id INT)", 1, 1);
        assertThat(shop.query(sql).pushed()).isNotSameAs(first.pushed());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT name FROM customer WHERE id = ?",
                "SELECT name FROM customer WHERE ? = id OR id = 7",
                "SELECT name FROM customer WHERE id IN (1, ?)",
                "SELECT quantity FROM orders o JOIN line l ON l.orders = o.id WHERE o.id = ?",
                "SELECT name FROM customer ORDER BY id LIMIT ?",
                "SELECT id + ? FROM nation",
                "SELECT CASE WHEN ? < 500 THEN id ELSE (SELECT max(id) FROM orders) END FROM customer",
                "SELECT id FROM customer WHERE ? < 500 OR id IN (SELECT customer FROM orders)",
                "SELECT id FROM customer WHERE ? < 500 AND id > (SELECT max(id) FROM orders)"
            })
    void aKeptPlanReadsWhatOneForTheSameConstantsWould(String sql) {
        Random random = new Random(1);
        for (int run = 0; run < 30; run++) {
            long value = random.nextInt(1000);
            Query prepared = (Query) shop.command(sql, value);
            Query spelled = shop.query(sql.replace("?", String.valueOf(value)));
            assertThat(prepared.pushed()).isEqualTo(spelled.pushed());
        }
    }

    @Test
    void takesTheTimeOfEachRun() {
        String sql = "SELECT value FROM reading WHERE day = current_date";
        shop.now = Instant.parse("2025-05-01T00:00:00Z");
        assertThat(shop.explain(sql)).contains("reading[1]", "'2025-05-01'");
        shop.now = Instant.parse("2026-12-01T00:00:00Z");
        assertThat(shop.explain(sql)).contains("reading[3]", "'2026-12-01'");
    }

    @Test
    void readsTextBesideADecimalWithAllItsDigits() {
        String sql = "SELECT id FROM orders WHERE total = ?";
        assertThat(String.join("", new Optimizer().explain((Query) shop.command(sql, "1.50"))))
                .contains("1.50");
        assertThat(String.join("", new Optimizer().explain((Query) shop.command(sql, "1.555"))))
                .contains("1.555");
    }

    @Test
    void refusesAValueThatItsPlaceCannotTakeThoughAnotherWasPlanned() {
        String sql = "SELECT name FROM customer WHERE id = ?";
        assertThat(shop.command(sql, "5")).isInstanceOf(Query.class);
        assertThat(catchThrowableOfType(AgoraException.class, () -> shop.command(sql, "five"))
                        .sqlState())
                .isEqualTo("22P02");
    }
}
