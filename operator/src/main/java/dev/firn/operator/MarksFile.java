package dev.firn.operator;

import dev.firn.granter.ledger.RewindDetector;
import dev.firn.granter.store.Mark;
import dev.firn.model.ResourceKey;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/**
 * Saves a {@link RewindDetector}'s marks in a file that outlives the container, because an etcd restore often restarts
 * the operator.
 */
record MarksFile(Path file) {
    private static final Logger LOG = Logger.getLogger(MarksFile.class);
    private static final long SAVE_PERIOD_SECONDS = 5;

    /**
     * Returns a detector that starts from the file's marks. Its marks are then saved every few seconds, and at exit.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // A save logs its own failure.
    RewindDetector startDetector() {
        RewindDetector detector = new RewindDetector(load());
        Runnable save = () -> save(detector.marks());
        Executors.newSingleThreadScheduledExecutor()
                .scheduleWithFixedDelay(save, SAVE_PERIOD_SECONDS, SAVE_PERIOD_SECONDS, TimeUnit.SECONDS);
        Runtime.getRuntime().addShutdownHook(new Thread(save));
        return detector;
    }

    /** Reads the marks. There are none if the file is missing, or if a power cut has damaged it. */
    Map<ResourceKey, Mark> load() {
        Map<ResourceKey, Mark> marks = new HashMap<>();
        if (Files.exists(file)) {
            try (Reader in = Files.newBufferedReader(file)) {
                Properties saved = new Properties();
                saved.load(in);
                for (String resource : saved.stringPropertyNames()) {
                    Mark.parse(saved.getProperty(resource))
                            .ifPresent(mark -> marks.put(ResourceKey.parse(resource), mark));
                }
            } catch (IOException | IllegalArgumentException damaged) {
                LOG.warnf("Ignoring %s: %s", file, damaged);
                return Map.of();
            }
        }
        return marks;
    }

    synchronized void save(Map<ResourceKey, Mark> marks) {
        Properties saved = new Properties();
        marks.forEach((resource, mark) -> saved.setProperty(resource.toString(), mark.format()));
        Path draft = file.resolveSibling(file.getFileName() + ".new");
        try {
            try (Writer out = Files.newBufferedWriter(draft)) {
                saved.store(out, null);
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException failure) {
            LOG.warnf("Could not write %s: %s", file, failure);
        }
    }
}
