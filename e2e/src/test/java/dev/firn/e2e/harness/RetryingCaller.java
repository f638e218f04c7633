package dev.firn.e2e.harness;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Asks a pod's sidecar for an ID once a second. The loop runs inside the pod, so that it continues while Kubernetes is
 * down.
 */
public record RetryingCaller(Namespace namespace, String pod) {
    private static final int MAX_TRIES = 600;

    /** The first ID, or the first refusal that lasts until a person acts, and the second in which it came. */
    public record Outcome(String answer, Instant at) {}

    /** Starts a loop for each name, and returns without waiting. */
    public void start(List<String> names) {
        namespace
                .exec(pod, """
                for name in %s; do
                  for try in $(seq %d); do
                    curl -s -o /work/$name "$FIRN_URL/v1/ids/$name"
                    if busybox grep -qE '^[0-9]|%s' /work/$name; then
                      date +%%s >/work/$name.at
                      break
                    fi
                    sleep 1
                  done </dev/null >/dev/null 2>&1 &
                done
                """.formatted(String.join(" ", names), MAX_TRIES, String.join("|", DrawnIds.HOLDS)))
                .run();
    }

    public Outcome await(String name) {
        AtomicReference<Outcome> outcome = new AtomicReference<>();
        Waits.until(pod + " has an answer for " + name, () -> {
            String[] lines = namespace
                    .exec(pod, "cat /work/%1$s.at /work/%1$s".formatted(name))
                    .run()
                    .split("\n", 2);
            outcome.set(new Outcome(lines[1], Instant.ofEpochSecond(Long.parseLong(lines[0]))));
        });
        return outcome.get();
    }
}
