package dev.firn.e2e.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.LongStream;

/** The answer to one request of a {@link Workload}: either IDs or a problem. */
public final class Answer {
    /** IDs must rise within a stream, which is a sidecar, an embedded process or one connection to a gateway. */
    public record Label(String podUid, String pod, String name, long round, String status, String stream) {
        static Label parse(String fileName) {
            String[] parts = fileName.split(",", -1);
            return new Label(parts[0], parts[1], parts[2], Long.parseLong(parts[3]), parts[4], parts[5]);
        }

        public boolean isSuccess() {
            return status.equals("200");
        }
    }

    private final Label label;
    private final long[] ids;
    private final String problem;

    Answer(Label label, String body) {
        this.label = label;
        this.ids = label.isSuccess() ? body.lines().mapToLong(Long::parseLong).toArray() : new long[0];
        this.problem = label.isSuccess() ? "" : body;
    }

    static Answer read(Path file) {
        try {
            return new Answer(Label.parse(file.getFileName().toString()), Files.readString(file));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public Label label() {
        return label;
    }

    public LongStream ids() {
        return LongStream.of(ids);
    }

    @Override
    public String toString() {
        return label + " " + problem;
    }
}
