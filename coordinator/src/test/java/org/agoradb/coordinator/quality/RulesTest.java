package org.agoradb.coordinator.quality;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Ascii;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.agoradb.coordinator.quality.Monitor.Stage;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Budget;
import org.agoradb.core.market.Money;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.StridedPlan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two scans and a last task, each promised in 100 ms for 1 credit, of which the scans are to give 1,000 rows. */
class RulesTest {
    private static final Goals NONE = goals("none", 1);

    @ParameterizedTest
    @CsvSource({
        // The second scan's stage and rows, the time so far, and the delay and cost to be expected.
        "COMPUTING, 0, 40, 200, 3",
        "COMPUTING, 0, 500, 1100, 2.25",
        "SENDING, 250, 500, 2100, 2.125",
        "SENDING, 4000, 500, 1100, 2.25",
        "QUEUED, 0, 450, 1100, 2.25",
        "DONE, 1000, 100, 200, 3"
    })
    void aForecastFollowsTheSlowestInputsPace(Stage stage, long rows, long millis, long delay, double cost) {
        Forecast forecast = Forecast.of(standing(Plans.SORTED, stage, rows, millis), NONE);

        assertThat(forecast.delay()).hasMillis(delay);
        assertThat(forecast.firstRow()).hasMillis(delay);
        assertThat(forecast.cost()).isEqualTo(Money.ofCredits(cost));
    }

    @Test
    void aLateInputHoldsUpNeitherAFirstRowNorALimitThatTheOthersFill() {
        assertThat(Forecast.of(standing(Plans.FORWARDED, Stage.QUEUED, 0, 450), NONE)
                        .firstRow())
                .hasMillis(450);
        assertThat(Forecast.of(standing(Plans.limited(1000), Stage.QUEUED, 0, 450), NONE)
                        .delay())
                .hasMillis(550);
        assertThat(Forecast.of(standing(Plans.limited(1001), Stage.QUEUED, 0, 450), NONE)
                        .delay())
                .hasMillis(1100);
    }

    @ParameterizedTest
    @CsvSource({
        "COMPUTING, 40, none, 1, ''",
        "COMPUTING, 500, none, 1, delay first_row",
        "COMPUTING, 500, 3@2s, 1, first_row",
        "COMPUTING, 500, '3@1s, 0@1.2s', 1, first_row cost",
        "COMPUTING, 500, 3@900ms, 1, delay first_row cost coverage",
        "COMPUTING, 500, 3@900ms, 0.5, delay first_row cost",
        "SILENT, 1000, 3@1h, 0.6, first_row coverage"
    })
    void eachEventFiresOnlyOnItsOwnViolation(Stage stage, long millis, String budget, double coverage, String events) {
        Rules rules = Rules.parse(
                "f",
                Stream.of("delay", "first_row", "cost", "coverage")
                        .map(event -> "[[rule]]\non = '" + event + "'\ndo = 'abort'\n")
                        .collect(Collectors.joining()));

        assertThat(due(rules, standing(Plans.SORTED, stage, 0, millis), goals(budget, coverage), Set.of()).stream()
                        .map(firing -> Ascii.toLowerCase(firing.rule().on().name()))
                        .collect(Collectors.joining(" ")))
                .isEqualTo(events);
    }

    @Test
    void aRuleFiresOnceForTheLateTaskAndRerunsNothingAfterTheFirstRow() {
        Rules rules = Rules.parse("f", """
                [[rule]]
                on = "delay"
                when = "site == 'site2' && stage == 'sending' && rows < expected_rows && delay > 2 && 'public.t' in tables"
                do = "reauction"
                [[rule]]
                on = "delay"
                when = "requester != 'ada'"
                do = "abort"
                """);
        Standing late = standing(Plans.SORTED, Stage.SENDING, 250, 500);

        List<Rules.Firing> due = due(rules, late, NONE, Set.of());
        assertThat(due).singleElement().hasToString("rule 1 on a forecast of a delay of 2100 ms, past 450 ms");
        assertThat(due.get(0).task().task().id()).isEqualTo(new TaskId(2));
        assertThat(due(rules, late, NONE, Set.of(due.get(0).key()))).isEmpty();
        Standing streaming = new Standing(
                late.monitors(),
                1,
                late.begun(),
                late.elapsed(),
                late.promised(),
                Optional.of(Duration.ZERO),
                late.coverage());
        assertThat(due(rules, streaming, NONE, Set.of())).isEmpty();
    }

    @Test
    void aConditionWithNoValueIsReportedAndDoesNotAct() {
        Rules rules = Rules.parse("f", "[[rule]]\non = 'delay'\nwhen = '1 / (attempt - 1) > 0'\ndo = 'abort'");

        assertThat(due(rules, standing(Plans.SORTED, Stage.COMPUTING, 0, 500), NONE, Set.of()))
                .singleElement()
                .satisfies(
                        firing -> assertThat(firing.failure()).get().asString().contains("by zero"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "on = 'late'; do = 'abort' | 2 | 'on' must be one of delay, first_row, cost, coverage",
                "on = 'cost'; do = 'retry' | 3 | 'do' must be one of abort, reauction, compress, priority, add_fragment",
                "on = 'cost' | 1 | 'do' is missing",
                "on = 'cost'; do = 'priority' | 3 | 'priority' and do",
                "on = 'cost'; do = 'abort'; priority = 1 | 4 | 'priority' and do",
                "on = 'cost'; do = 'priority'; priority = nan | 4 | 'priority' must be a whole number from -100 to 100",
                "on = 'cost'; do = 'abort'; when = 'load > 1' | 4 | in 'when': undeclared reference to 'load'",
                "on = 'cost'; do = 'abort'; when = 'delay' | 4 | 'when' must give true or false",
                "on = 'cost'; then = 'abort' | 3 | unknown key 'then'"
            })
    void aMistakeIsReportedWithItsLine(String lines, int line, String message) {
        assertThatThrownBy(() -> Rules.parse("quality.toml", "[[rule]]\n" + lines.replace("; ", "\n")))
                .hasMessageStartingWith("quality.toml:" + line + ": " + message);
    }

    @Test
    void anEventAndAnActionAreReadInAnyCase() {
        Rule rule = Rules.parse("quality.toml", "[[rule]]\non = 'Delay'\ndo = 'ABORT'")
                .rules()
                .get(0);

        assertThat(rule.on()).isEqualTo(Violation.DELAY);
        assertThat(rule.action()).isEqualTo(Rule.Action.ABORT);
    }

    @ParameterizedTest
    @CsvSource({"QUEUED, 0, 2", "SENDING, 0, 2 3", "SENDING, 1, ''", "COMPUTING, 0, ''"})
    void anAttemptHasStalledOnlyOnceNothingHasComputedOrMovedForLong(Stage stage, long rowsLater, String suspects) {
        Stillness stillness = new Stillness();

        assertThat(stillness.suspects(standing(Plans.SORTED, stage, 0, 100))).isEmpty();
        assertThat(stillness.suspects(standing(Plans.SORTED, stage, 0, 3400))).isEmpty();
        assertThat(stillness.suspects(standing(Plans.SORTED, stage, rowsLater, 3600)).stream()
                        .map(monitor -> String.valueOf(monitor.task().id().number()))
                        .collect(Collectors.joining(" ")))
                .isEqualTo(suspects);
    }

    private static List<Rules.Firing> due(Rules rules, Standing standing, Goals goals, Set<Rules.Key> fired) {
        return rules.due(standing, Forecast.of(standing, goals), goals, fired);
    }

    private static Goals goals(String budget, double coverage) {
        return new Goals(
                "ada",
                Optional.of(budget).filter(curve -> !curve.equals("none")).map(Budget::parse),
                Optional.of(Duration.ofSeconds(1)),
                coverage);
    }

    /** The first scan is done. */
    private static Standing standing(Operator last, Stage stage, long rows, long millis) {
        StridedPlan plan = Plans.of(2, last);
        Duration elapsed = Duration.ofMillis(millis);
        return new Standing(
                List.of(
                        monitor(plan, 1, Stage.DONE, 1000, Duration.ofMillis(30)),
                        monitor(plan, 2, stage, rows, elapsed),
                        monitor(plan, 3, Stage.WAITING, 0, elapsed)),
                1,
                Duration.ZERO,
                elapsed,
                Duration.ofMillis(200),
                Optional.empty(),
                Coverage.of(plan));
    }

    private static Monitor monitor(StridedPlan plan, int task, Stage stage, long rows, Duration spent) {
        return new Monitor(
                plan.tasks().get(task - 1), Plans.bid(task, task, 1, 100, 0), 1000, stage, rows, spent, Duration.ZERO);
    }
}
