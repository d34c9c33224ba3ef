package org.agoradb.providers.http;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import com.google.common.collect.Comparators;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.market.Durations;

/** Makes a source's calls: to its own address alone, within its time, and as often again as it allows. */
final class Caller {
    private static final int LARGEST_ANSWER = 16 << 20;
    private static final int MOST_REDIRECTS = 5;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
    private static final Set<Integer> PASSING = Set.of(408, 429, 500, 502, 503, 504);

    record Answer(URI address, int status, HttpHeaders headers, ByteString body) {}

    private final String name;
    private final HttpConfig config;
    private final HttpClient client;

    /** What one call is told of when to come back holds for all. */
    private final AtomicLong quietUntil = new AtomicLong(System.nanoTime());

    Caller(String name, HttpConfig config) {
        this.name = name;
        this.config = config;
        this.client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(config.timeout().dividedBy(2).plusMillis(1))
                .build();
    }

    /** No message quotes an address, which may hold a key. */
    Answer get(URI first) throws InterruptedException {
        URI address = first;
        for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
            Answer answer = retried(address);
            Optional<String> elsewhere =
                    answer.headers().firstValue("Location").filter(unused -> REDIRECTS.contains(answer.status()));
            if (elsewhere.isEmpty()) {
                return answer;
            }
            address = resolved(address, elsewhere.get());
        }
        throw Problem.SOURCE_FAILED.with(name, "it redirects more than " + MOST_REDIRECTS + " times");
    }

    URI resolved(URI from, String link) {
        try {
            // Java takes a link that is only a query to be relative to the folder.
            String text = link.strip().replace(" ", "%20");
            return from.resolve(text.startsWith("?") ? from.getRawPath() + text : text);
        } catch (IllegalArgumentException e) {
            throw Problem.SOURCE_FAILED.with(name, "it gave a link that is no address");
        }
    }

    private Answer retried(URI address) throws InterruptedException {
        if (!config.covers(address)) {
            throw Problem.SOURCE_FAILED.with(
                    name, "a link, a redirection or a parameter leads outside the address that its owner gave");
        }
        for (int tries = 0; ; tries++) {
            requirePatience(Duration.ofNanos(quietUntil.get() - System.nanoTime()));
            TimeUnit.NANOSECONDS.sleep(quietUntil.get() - System.nanoTime());
            boolean last = tries == config.retries();
            try {
                Answer answer = sent(address);
                if (PASSING.contains(answer.status())) {
                    answer.headers()
                            .firstValue("Retry-After")
                            .flatMap(Caller::pause)
                            .ifPresent(this::keepQuiet);
                }
                if (last || !PASSING.contains(answer.status())) {
                    return answer;
                }
            } catch (IOException e) {
                if (last) {
                    throw Problem.SOURCE_DOWN.with(
                            name,
                            e instanceof ConnectException || e instanceof HttpConnectTimeoutException
                                    ? "it takes no connection"
                                    : String.valueOf(e.getMessage()));
                }
            } catch (TimeoutException e) {
                if (last) {
                    throw Problem.SOURCE_FAILED.with(
                            name, "it gave no answer within " + Durations.format(config.timeout()));
                }
            }
            Thread.sleep(FIRST_PAUSE.toMillis() << tries);
        }
    }

    private void keepQuiet(Duration pause) {
        long until =
                System.nanoTime() + Comparators.min(pause, Duration.ofDays(1)).toNanos();
        quietUntil.updateAndGet(earlier -> until - earlier > 0 ? until : earlier);
    }

    private void requirePatience(Duration pause) {
        if (pause.compareTo(config.timeout()) > 0) {
            throw Problem.SOURCE_FAILED.with(
                    name, "it has asked not to be called for another " + pause.toSeconds() + " s");
        }
    }

    private static Optional<Duration> pause(String header) {
        try {
            return Optional.of(
                            header.matches("\\d{1,12}")
                                    ? Duration.ofSeconds(Long.parseLong(header))
                                    : Duration.between(
                                            Instant.now(),
                                            ZonedDateTime.parse(header, DateTimeFormatter.RFC_1123_DATE_TIME)
                                                    .toInstant()))
                    .filter(pause -> !pause.isNegative());
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    /** A request's own time-out would end with the headers. */
    private Answer sent(URI address) throws IOException, InterruptedException, TimeoutException {
        ByteString.Output body = ByteString.newOutput();
        CompletableFuture<HttpResponse<Void>> call =
                client.sendAsync(request(address), HttpResponse.BodyHandlers.ofByteArrayConsumer(part -> {
                    part.ifPresent(bytes -> body.write(bytes, 0, bytes.length));
                    if (body.size() > LARGEST_ANSWER) {
                        throw Problem.PAST_LIMIT.with("source " + name + " gave a page of more than 16 MiB");
                    }
                }));
        try {
            HttpResponse<Void> response = call.get(config.timeout().toMillis(), TimeUnit.MILLISECONDS);
            return new Answer(address, response.statusCode(), response.headers(), body.toByteString());
        } catch (ExecutionException e) {
            Throwables.throwIfInstanceOf(Throwables.getRootCause(e), AgoraException.class);
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
        } finally {
            call.cancel(true);
        }
    }

    private HttpRequest request(URI address) {
        HttpRequest.Builder request = HttpRequest.newBuilder(address).header("User-Agent", "Agora");
        config.headers().forEach(request::setHeader);
        config.secretHeaders().forEach((header, variable) -> {
            String value = Strings.nullToEmpty(System.getenv(variable)).strip();
            if (value.isEmpty() || !CharMatcher.inRange(' ', '~').matchesAllOf(value)) {
                throw Problem.SOURCE_FAILED.with(
                        name, "the site's environment has no variable " + variable + " with a header's value");
            }
            request.setHeader(header, value);
        });
        return request.build();
    }
}
