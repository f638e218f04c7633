package dev.firn.sidecar;

import dev.firn.sidecar.testing.HttpsOperator;
import dev.firn.sidecar.testing.TestOperator;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the packaged sidecar against an operator that speaks HTTPS and keeps true time. */
@Timeout(120)
abstract class ProcessFixture {
    private static HttpsOperator.Identity identity;

    final TestOperator operator = new TestOperator();
    volatile boolean operatorIsUp = true;
    HttpsOperator https;

    @TempDir
    Path folder;

    @BeforeAll
    static void createIdentity(@TempDir Path keys) throws Exception {
        identity = HttpsOperator.Identity.create(keys);
    }

    @BeforeEach
    void startOperator() throws IOException {
        https = new HttpsOperator(
                identity,
                request -> operatorIsUp
                        ? HttpsOperator.Response.of(operator.send(request).join())
                        : new HttpsOperator.Response(502, "down"));
    }

    @AfterEach
    void stopOperator() {
        https.close();
        operator.close();
    }
}
