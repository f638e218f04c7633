package dev.firn.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.e2e.harness.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An image is built on one CPU and runs on any other. */
class ImagesIT {
    @TempDir
    Path dir;

    @ParameterizedTest
    @ValueSource(strings = {"sidecar", "operator"})
    void theClassCacheHoldsNoMachineCode(String image) throws IOException {
        List<String> java = unpack(image);
        assertThat(Command.of(java.toArray(String[]::new))
                        .with("-XX:AOTMode=on", "-XX:+AOTAdapterCaching", "-Xlog:aot+codecache+init", "--dry-run")
                        .with(
                                image.equals("sidecar")
                                        ? new String[] {"dev.firn.sidecar.Main"}
                                        : new String[] {"-jar", dir + "/app/quarkus-run.jar"})
                        .run())
                .contains("AOT Code Cache is empty");
    }

    /** Westmere has no AVX. */
    @Test
    @EnabledOnOs(architectures = "amd64")
    void theSidecarStartsOnAnOlderCpu() throws IOException {
        Command.Result result = Command.of("env", "-C", dir.toString(), "qemu-x86_64", "-cpu", "Westmere")
                .with(unpack("sidecar").toArray(String[]::new))
                .with("dev.firn.sidecar.Main")
                .attempt();
        assertThat(result.out() + result.err()).contains("FIRN_IDS is not set").doesNotContain("SIGILL");
    }

    /** Returns the start of its command line. */
    private List<String> unpack(String image) throws IOException {
        Command.of(
                        "bash",
                        "-euc",
                        "cd \"$0\"; tar -xf \"$1\"; jq -r '.[0].Layers[]' manifest.json | xargs -n1 tar -xzf",
                        dir.toString(),
                        Command.ROOT
                                .resolve("tools/release/target/images/firn-" + image + ".tar")
                                .toString())
                .run();
        Path options = dir.resolve("app/jvm.options");
        Files.writeString(options, Files.readString(options).replace("/app/", dir + "/app/"));
        return List.of(dir + "/opt/java/bin/java", "@" + options);
    }
}
