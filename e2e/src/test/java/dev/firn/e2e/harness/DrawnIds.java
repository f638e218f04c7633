package dev.firn.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;

/** Draws IDs by HTTP in otherwise idle pods, and fails as soon as a name repeats an ID. */
public final class DrawnIds {
    /** The reasons of the refusals that last until a person acts. */
    static final List<String> HOLDS = List.of("LedgerReplaced", "RecoveryTooCostly", "StartUnconfirmed");

    private final Map<String, List<Long>> idsByName = new TreeMap<>();

    /** Waits for a batch, and returns its first ID. It fails if the resource is held. */
    public long draw(Namespace namespace, String pod, String name, int count) {
        return firstId(name, drawUnlessHeld(namespace, pod, name, count));
    }

    /** Waits for a batch or for a refusal that lasts until a person acts, and returns that answer. */
    public String drawUnlessHeld(Namespace namespace, String pod, String name, int count) {
        AtomicReference<String> answer = new AtomicReference<>();
        Waits.until(pod + " draws from " + name + ", or hears that it is held", () -> {
            answer.set(namespace.get(pod, "/v1/ids/" + name + "?count=" + count));
            assertThat(answer.get()).matches(it -> isIds(it) || HOLDS.stream().anyMatch(it::contains));
        });
        return keep(name, answer.get());
    }

    /** Records an answer that the test got in another way, and returns its first ID. It fails on a refusal. */
    public long add(String name, String answer) {
        return firstId(name, keep(name, answer));
    }

    public long highest(String name) {
        return Collections.max(idsByName.get(name));
    }

    public String summary() {
        return idsByName.values().stream().mapToInt(List::size).sum() + " IDs, none repeated";
    }

    private String keep(String name, String answer) {
        if (isIds(answer)) {
            List<Long> earlier = idsByName.computeIfAbsent(name, it -> new ArrayList<>());
            List<Long> batch = answer.lines().map(Long::valueOf).toList();
            List<Long> repeats =
                    batch.stream().filter(new HashSet<>(earlier)::contains).toList();
            assertThat(repeats.size())
                    .as(() -> "repeated IDs of %s, from %d on".formatted(name, repeats.get(0)))
                    .isZero();
            earlier.addAll(batch);
        }
        return answer;
    }

    private static long firstId(String name, String answer) {
        assertThat(answer).as("the answer for %s", name).matches(DrawnIds::isIds, "IDs");
        return Long.parseLong(answer.lines().findFirst().orElseThrow());
    }

    private static boolean isIds(String answer) {
        return !answer.isEmpty() && Character.isDigit(answer.charAt(0));
    }
}
