package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.logging.Level;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.logging.LoggingPreferences;

/** Drives the console in headless Chromium, and leaves screenshots in {@code target/screenshots}. */
@Tag("browser")
class ConsoleTest {
    private static final String HOSTILE = "<img src=x onerror=alert(1)>";

    private static ChromeDriver browser;

    @BeforeAll
    static void open() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--window-size=1280,1000");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setAcceptInsecureCerts(true);
        LoggingPreferences logging = new LoggingPreferences();
        logging.enable(LogType.BROWSER, Level.WARNING);
        options.setCapability("goog:loggingPrefs", logging);
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options);
    }

    @AfterAll
    static void close() {
        browser.quit();
    }

    @Test
    void anEmptyFederationSaysWhatToDoInLightAndDark() throws Exception {
        try (Federation federation = Federation.of(1)) {
            browser.get(federation.console(1).toString());
            await("main", "1 of 1", "No other site is up");
            visit("Fragments", "There are no tables yet", "Nothing has been traded");
            visit("Accounts", "No site has been paid yet", "The ledger is empty");
            visit("Queries", "No query is running", "No query has run yet");
            browser.get(federation.console(1) + "#/queries/it's%gone");
            await("main", "No site that is up remembers this query");

            browser.findElement(By.id("theme")).sendKeys("Light");
            assertThat(background()).isEqualTo("rgba(246, 245, 242, 1)");
            browser.findElement(By.id("theme")).sendKeys(Keys.ARROW_DOWN);
            browser.navigate().refresh();
            await("main", "Query");
            assertThat(background()).isEqualTo("rgba(21, 23, 27, 1)");
            visit("Sites", "1 of 1");
            shoot("empty-dark");
            assertThat(complaints()).isEmpty();
        }
    }

    @Test
    void aKeyboardRunsAQueryAndFollowsItThroughTheMarket() throws Exception {
        try (Federation federation = Federation.of(3, site -> "[rates]\ncpu_second = " + site + ".5");
                Client client = federation.connect(1)) {
            client.run(
                    "CREATE TABLE \"" + HOSTILE + "\" (k INTEGER, note TEXT) FRAGMENT BY HASH (k) INTO 3",
                    "INSERT INTO \"" + HOSTILE + "\" SELECT n, '" + HOSTILE + "' FROM generate_series(1, 5000) AS s(n)",
                    "ALTER TABLE \"" + HOSTILE + "\" COPY FRAGMENT 1 TO site3");
            browser.get(federation.console(2).toString());
            await("main", "3 of 3", "1.5", "2.5", "3.5", " ms");
            shoot("sites");

            tabTo("SQL", true);
            await("h1", "SQL");
            type("SELECT note AS \"" + HOSTILE + "\", count(*) FROM \"" + HOSTILE + "\" GROUP BY 1;\nSELECT nope");
            new Actions(browser)
                    .sendKeys(Keys.TAB, Keys.TAB, "5@2s, 1@30s", Keys.ENTER)
                    .perform();
            await("#results td", HOSTILE, "5000");
            await(".failure", "42703");
            assertThat(texts("mark")).containsExactly("nope");
            shoot("sql");

            tabTo("bids and timeline", false);
            await("main", "finished", "5@2s, 1@30s", "Stride 1", "Stride 2", "✓ won");
            assertThat(texts("svg .task")).hasSize(4);
            assertThat(texts("svg .bid.solid")).hasSize(4);
            assertThat(texts("svg .frontier")).isNotEmpty();
            assertThat(texts("svg .budget")).hasSize(1);
            shoot("query");

            visit("Fragments", "public." + HOSTILE, "copy of #1");
            assertThat(texts(".chip.owner")).hasSize(3);
            visit("Accounts", "of public." + HOSTILE, "from users and sites");
            shoot("accounts");
            assertThat(texts("main img")).isEmpty();
            // Looking has bought nothing.
            assertThat(client.rows("SELECT statement FROM agora.queries WHERE site = 'site2'"))
                    .hasSize(1);

            visit("SQL", "Failed");
            browser.findElement(By.id("sql")).clear();
            browser.findElement(By.id("budget")).clear();
            browser.findElement(By.id("sql"))
                    .sendKeys(
                            "SELECT count(*) FROM generate_series(1, 4000000000000) AS s(n) WHERE n % 7 = 1",
                            Keys.chord(Keys.CONTROL, Keys.ENTER));
            visit("Queries", "Ended");
            await("[aria-label=Running]", "4000000000000");
            shoot("queries");
            visit("SQL", "Running…");
            new Actions(browser).sendKeys(Keys.ESCAPE).perform();
            await(".failure", "57014");

            federation.stop(3);
            visit("Sites", "2 of 3", "down");
            assertThat(complaints()).isEmpty();
            federation.stop(2);
            await("#alarm", "the site does not answer");
        }
    }

    @Test
    void aTradeShowsOnTheMap() throws Exception {
        try (Federation federation = Federation.of(2, site -> "[market]\nbuy = 'fragments'\nhorizon = '1s'");
                Client client = federation.connect(1)) {
            client.run("CREATE TABLE wanted AT site2 AS SELECT n FROM generate_series(1, 1000) AS s(n)");
            Eventually.holds(() -> {
                client.rows("SELECT sum(n) FROM wanted");
                assertThat(client.rows("SELECT * FROM agora.trades")).isNotEmpty();
            });

            browser.get(federation.console(1) + "#/fragments");

            await("[aria-label=Trades]", "public.wanted #1", "site2", "site1");
            await("[aria-label='Trades over time']", "of public.wanted #1");
            shoot("fragments");
            assertThat(complaints()).isEmpty();
        }
    }

    @Test
    void aSecureSiteAsksForThePassword() throws Exception {
        try (Federation federation = Federation.secure(1);
                Client admin = federation.connect(1)) {
            admin.run("CREATE USER ann PASSWORD 'a long phrase'");
            browser.get(federation.console(1) + "#/queries");
            await("h1", "Log in");
            new Actions(browser).sendKeys("ann", Keys.TAB, "a long", Keys.ENTER).perform();
            await(".failure", "28P01");
            shoot("login");
            type(" phrase\n");
            await("#who", "ann at site1");
            await("main", "No query has run yet");

            tabTo("Log out", true);

            await("h1", "Log in");
            assertThat(browser.executeScript("return localStorage.length")).isEqualTo(0L);
            assertThat(complaints()).isNotEmpty().allMatch(complaint -> complaint.contains("401"));
        }
    }

    /** A page that is left open would go on asking a site that has stopped. */
    @AfterEach
    void leave() {
        browser.get("about:blank");
        complaints();
    }

    private static void visit(String page, String... expected) {
        browser.findElement(By.linkText(page)).sendKeys(Keys.ENTER);
        await("main", expected);
    }

    /** Presses Tab until something with this text has the focus, and then Enter. */
    private static void tabTo(String text, boolean backwards) {
        for (int presses = 0; !browser.switchTo().activeElement().getText().equals(text); presses++) {
            assertThat(presses).as("presses of Tab to reach " + text).isLessThan(20);
            Actions keys = new Actions(browser);
            (backwards ? keys.keyDown(Keys.SHIFT).sendKeys(Keys.TAB).keyUp(Keys.SHIFT) : keys.sendKeys(Keys.TAB))
                    .perform();
        }
        type("\n");
    }

    private static void type(String text) {
        new Actions(browser).sendKeys(text).perform();
    }

    private static void await(String selector, String... expected) {
        Eventually.holds(() -> {
            try {
                assertThat(String.join("\n", texts(selector))).as(selector).contains(expected);
            } catch (WebDriverException reloading) {
                throw new AssertionError(selector, reloading);
            }
        });
    }

    /** In one step, since a page redraws itself. */
    private static List<String> texts(String selector) {
        List<?> found = (List<?>) browser.executeScript(
                "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent)", selector);
        return found.stream().map(String.class::cast).toList();
    }

    private static String background() {
        return browser.findElement(By.tagName("body")).getCssValue("background-color");
    }

    /** Scripts' errors, failed requests, and whatever the content security policy has blocked, since this was last asked. */
    private static List<String> complaints() {
        return browser.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    private static void shoot(String name) throws IOException {
        Path folder = Files.createDirectories(Path.of("target", "screenshots"));
        Files.write(folder.resolve(name + ".png"), browser.getScreenshotAs(OutputType.BYTES));
    }

    private static File onPath(String program) {
        return Splitter.on(File.pathSeparatorChar)
                .splitToStream(System.getenv("PATH"))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new AssertionError(program + " is not on the PATH"));
    }
}
