package dev.firn.e2e.harness;

import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * The output of {@code tools/release/build}. Tests use it as users would: unpacked, and outside the checkout.
 *
 * @param built the folder that {@code tools/release/build} wrote
 * @param dir the folder in which it is unpacked
 */
public record Release(Path built, Path dir, String version) {
    /** The version of this checkout. */
    public static final String VERSION = Command.of("sed", "-n", "s/^appVersion: //p", "helm/firn/Chart.yaml")
            .run();

    /** The folder of this checkout's release, unless the property {@code firn.release} names another. */
    public static final Path UNDER_TEST =
            Command.ROOT.resolve(System.getProperty("firn.release", "tools/release/target"));

    public static Release unpack(Path built, Path dir) {
        String version = Stream.of(built.toFile().list())
                .filter(name -> name.matches("firn-[0-9].*[.]tgz"))
                .findAny()
                .orElseThrow()
                .replaceAll("^firn-|[.]tgz$", "");
        Command.of(
                        "tar",
                        "-xzf",
                        built.resolve("firn-cli-" + version + ".tar.gz").toString(),
                        "-C",
                        dir.toString())
                .run();
        Command.of("cp", built.resolve("firn-" + version + ".tgz").toString(), dir.toString())
                .run();
        return new Release(built, dir, version);
    }

    public Path cli() {
        return dir.resolve("firn-" + version);
    }

    public String chart() {
        return dir.resolve("firn-" + version + ".tgz").toString();
    }

    public String gatewayChart() {
        return built.resolve("firn-gateway-" + version + ".tgz").toString();
    }

    public Path image(String name) {
        return built.resolve("images/firn-" + name + ".tar");
    }
}
