package dev.firn.sidecar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.sidecar.testing.MainProcess;
import dev.firn.sidecar.testing.Pod;
import dev.firn.sidecar.testing.Programs;
import dev.firn.sidecar.testing.Training;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class TrainingIT extends ProcessFixture {
    @Test
    @Timeout(360)
    void theTrainScriptYieldsACacheThatCoversGrantsAndBothProtocols() throws Exception {
        Path cache = folder.resolve("sidecar.aot");
        Path loaded = folder.resolve("loaded.log");
        List<String> train = new ArrayList<>(List.of("./train"));
        train.addAll(MainProcess.command(List.of("-XX:AOTCacheOutput=" + cache)));

        Programs.run(Map.of(), train);

        Pod pod = new Pod(folder, "orders, tickets", https);
        try (MainProcess sidecar = pod.start(MainProcess.command(
                List.of("-XX:AOTCache=" + cache, "-XX:AOTMode=on", "-Xlog:class+load:file=" + loaded + ":none")))) {
            Training.exercise(pod, 1);
            assertThat(sidecar.terminate()).isZero();
        }
        assertThat(Files.readString(loaded))
                .contains(
                        "sun.security.ssl.SSLEngineImpl source: shared objects file",
                        "dev.firn.issuer.allocator.SnowflakeIssuer source: shared objects file",
                        "dev.firn.sidecar.http.HttpCaller source: shared objects file",
                        "dev.firn.sidecar.redis.Session source: shared objects file");
    }
}
