package dev.firn.sidecar.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.util.Map;

/** An HTTP reply, with header names in lower case. */
public record Answer(int status, Map<String, String> headers, String body) {
    public JsonObject json() {
        return new JsonObject(body);
    }

    /** Fails unless this is a success. */
    public long[] ids() {
        assertThat(status).as(() -> body).isEqualTo(200);
        return body.lines().mapToLong(Long::parseLong).toArray();
    }

    public long id() {
        assertThat(status).as(() -> body).isEqualTo(200);
        return Long.parseLong(body);
    }

    public void assertProblem(int expectedStatus, String reason, String... detailParts) {
        assertThat(status).as(body).isEqualTo(expectedStatus);
        assertThat(headers)
                .containsEntry("content-type", "application/problem+json")
                .containsEntry("cache-control", "no-store");
        assertThat(json().getString("reason")).as(body).isEqualTo(reason);
        assertThat(json().getString("detail")).contains(detailParts);
        if (status == 503) {
            assertThat(Integer.parseInt(headers.get("retry-after"))).isPositive();
        }
    }
}
