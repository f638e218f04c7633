package dev.firn.sidecar.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.logging.LogManager;

/**
 * Sets up the JDK's logging, which is behind {@link System.Logger}. The file {@code jvm.options} selects it. The JDK's
 * own manager drops its handlers as soon as the JVM begins to exit, which would lose all that a stopping sidecar logs.
 */
public final class ConsoleLogManager extends LogManager {
    /** A container has no locale, so without UTF-8 a Chinese name would be printed as question marks. */
    private static final String CONFIGURATION = """
            handlers=java.util.logging.ConsoleHandler
            java.util.logging.ConsoleHandler.encoding=UTF-8
            java.util.logging.ConsoleHandler.formatter=%s
            """.formatted(OneLineFormatter.class.getName());

    @Override
    public void readConfiguration() throws IOException {
        readConfiguration(new ByteArrayInputStream(CONFIGURATION.getBytes(UTF_8)));
    }

    @Override
    public void reset() {
        // The handler stays until the process ends. It flushes each line, so nothing needs closing.
    }
}
