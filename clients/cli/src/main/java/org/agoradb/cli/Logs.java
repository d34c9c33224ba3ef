package org.agoradb.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.LayoutBase;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.rolling.RollingFileAppender;
import ch.qos.logback.core.rolling.RollingPolicyBase;
import ch.qos.logback.core.rolling.RolloverFailure;
import ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy;
import ch.qos.logback.core.spi.ContextAwareBase;
import ch.qos.logback.core.util.FileSize;
import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.stream.Stream;
import org.agoradb.core.log.QueryLog;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;

/** Where log lines go, and how they look. Logback finds this as a service; reading XML would delay every command. */
public final class Logs extends ContextAwareBase implements Configurator {
    private static final long FILE_BYTES = 20L << 20;
    private static final int OLDER_FILES = 5;
    private static final String TERMINAL = "terminal";

    @Override
    public ExecutionStatus configure(LoggerContext logs) {
        ConsoleAppender<ILoggingEvent> terminal = new ConsoleAppender<>();
        terminal.setName(TERMINAL);
        terminal.setTarget("System.err");
        attach(terminal, logs);
        logs.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.INFO);
        Stream.of("org.apache", "org.eclipse.jetty", "com.zaxxer", QueryLog.NAME)
                .forEach(name -> logs.getLogger(name).setLevel(Level.WARN));
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    /** From here on this process is a site, whose log is kept and tells of each query. */
    static void keep(Path file, boolean quiet) {
        LoggerContext logs = (LoggerContext) LoggerFactory.getILoggerFactory();
        rotate(file, FILE_BYTES, logs);
        if (quiet) {
            logs.getLogger(Logger.ROOT_LOGGER_NAME).detachAppender(TERMINAL);
        }
        logs.getLogger(QueryLog.NAME).setLevel(Level.INFO);
        SLF4JBridgeHandler.removeHandlersForRootLogger();
        SLF4JBridgeHandler.install();
    }

    static void rotate(Path file, long bytes, LoggerContext logs) {
        RollingFileAppender<ILoggingEvent> appender = new RollingFileAppender<>();
        appender.setContext(logs);
        appender.setFile(file.toString());

        SizeBasedTriggeringPolicy<ILoggingEvent> full = new SizeBasedTriggeringPolicy<>();
        full.setContext(logs);
        full.setMaxFileSize(new FileSize(bytes));
        full.start();
        appender.setRollingPolicy(new Numbering(file));
        appender.setTriggeringPolicy(full);
        attach(appender, logs);
    }

    private static void attach(OutputStreamAppender<ILoggingEvent> appender, LoggerContext logs) {
        LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
        encoder.setCharset(StandardCharsets.UTF_8);
        encoder.setLayout(new Line());
        appender.setContext(logs);
        appender.setEncoder(encoder);
        appender.start();
        logs.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(appender);
    }

    /** Logback's own policies take a pattern, in which a folder's name cannot be quoted. */
    private static final class Numbering extends RollingPolicyBase {
        private final Path file;

        Numbering(Path file) {
            this.file = file;
        }

        @Override
        public String getActiveFileName() {
            return file.toString();
        }

        @Override
        public void rollover() {
            try {
                for (int age = OLDER_FILES; age > 0; age--) {
                    if (Files.exists(aged(age - 1))) {
                        Files.move(aged(age - 1), aged(age), StandardCopyOption.REPLACE_EXISTING);
                    }
                }
            } catch (IOException e) {
                throw new RolloverFailure("cannot move " + file + " aside", e);
            }
        }

        private Path aged(int age) {
            return age == 0 ? file : Path.of(file + "." + age);
        }
    }

    /** Messages hold users' and peers' text, which must not be able to begin a line of its own. */
    private static final class Line extends LayoutBase<ILoggingEvent> {
        private static final DateTimeFormatter TIME =
                DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'").withZone(ZoneOffset.UTC);

        @Override
        public String doLayout(ILoggingEvent event) {
            String logger = event.getLoggerName();
            String query = event.getMDCPropertyMap().get(QueryLog.NAME);
            String line = TIME.format(event.getInstant()) + " " + event.getLevel() + " "
                    + logger.substring(logger.lastIndexOf('.') + 1) + (query == null ? "" : " [" + query + "]") + " - "
                    + event.getFormattedMessage();
            String trace = event.getThrowableProxy() == null
                    ? ""
                    : ThrowableProxyUtil.asString(event.getThrowableProxy()).indent(2);
            return CharMatcher.javaIsoControl().replaceFrom(line, ' ') + "\n" + trace;
        }
    }
}
