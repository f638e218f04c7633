package dev.firn.issuer.clock;

import dev.firn.issuer.allocator.ClockHealth;
import java.util.Map;

/** How a holder asks its node's chrony relay for the clock's health, whichever HTTP client it uses. */
public final class RelayProtocol {
    public static final String PATH = "/v1/tracking";
    public static final int TIMEOUT_MS = 2_000;

    private RelayProtocol() {}

    /** Judges the relay's reply, given the members of its JSON object as text. */
    public static ClockHealth health(int httpStatus, Map<String, String> body, long nodeNowMs) {
        return httpStatus == 200
                ? TrackingReport.parse(body).health(nodeNowMs)
                : ClockHealth.unknown("the chrony relay has " + body.getOrDefault("detail", "no report"));
    }

    public static ClockHealth noReport(String host, int port, Throwable failure) {
        return ClockHealth.unknown(
                "no report from the chrony relay on port %d of %s (%s); check that it runs on this node"
                        .formatted(port, host, failure.getMessage()));
    }
}
