package dev.firn.client;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** An application that draws from many virtual threads, and prints what came of it. */
final class VirtualCallers {
    private VirtualCallers() {}

    public static void main(String[] args) throws Exception {
        Ids ids = Firn.connect().idsPerThread("tickets");
        Path events = Path.of(args[0]);
        // Reflection, since this is compiled for Java 17.
        ExecutorService threads = (ExecutorService)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        // A thread is pinned while it initializes a class, so that is got out of the way.
        draw(threads, ids, 1_000);
        try (Recording recording = new Recording()) {
            recording.enable("jdk.VirtualThreadPinned").withoutThreshold().withStackTrace();
            recording.start();
            SortedSet<Long> drawn = draw(threads, ids, 50_000);
            recording.dump(events);
            List<RecordedEvent> pinned = RecordingFile.readAllEvents(events);
            System.out.printf("%d %d %d%n", drawn.size(), drawn.last(), pinned.size());
        }
    }

    private static SortedSet<Long> draw(ExecutorService threads, Ids ids, int count) throws Exception {
        TreeSet<Long> drawn = new TreeSet<>();
        for (Future<Long> call : threads.invokeAll(Collections.<Callable<Long>>nCopies(count, ids::nextLong))) {
            drawn.add(call.get());
        }
        return drawn;
    }
}
