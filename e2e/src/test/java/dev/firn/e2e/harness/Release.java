package dev.firn.e2e.harness;

import java.nio.file.Path;

/** What {@code release/build} made. Tests use it as users would: unpacked, and outside the checkout. */
public record Release(Path dir) {
    private static final String VERSION = "0.1.0";

    static Release unpackedIn(Path dir) {
        Path built = Command.ROOT.resolve("release/target");
        Command.of(
                        "tar",
                        "-xzf",
                        built.resolve("firn-cli-" + VERSION + ".tar.gz").toString(),
                        "-C",
                        dir.toString())
                .run();
        Command.of("cp", built.resolve("firn-" + VERSION + ".tgz").toString(), dir.toString())
                .run();
        return new Release(dir);
    }

    public Path cli() {
        return dir.resolve("firn-" + VERSION);
    }

    public String chart() {
        return dir.resolve("firn-" + VERSION + ".tgz").toString();
    }

    public static Path image(String name) {
        return Command.ROOT.resolve("images/target/firn-" + name + ".tar");
    }
}
