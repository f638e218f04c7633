package dev.firn.operator.health;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.operator.testing.ManualClock;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.junit.jupiter.api.Test;

class ListenerCheckTest {
    private final ManualClock clock = new ManualClock();
    private final AtomicLong ticks = new AtomicLong();

    @Test
    void passesWhileAPortIsTooBusyToAcceptAndFailsOnceItIsClosed() throws IOException {
        ListenerCheck check;
        try (ServerSocket neverAccepts = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            InetSocketAddress address = (InetSocketAddress) neverAccepts.getLocalSocketAddress();
            check = new ListenerCheck(() -> List.of(address), ticks::get, clock);
            // The first calls fill the backlog, and the rest time out.
            for (int i = 0; i < 4; i++) {
                assertThat(check.call().getStatus()).isEqualTo(HealthCheckResponse.Status.UP);
            }
        }

        assertThat(check.call().getStatus()).isEqualTo(HealthCheckResponse.Status.DOWN);
        assertThat(check.call().getData().orElseThrow()).containsValue("closed");
    }

    @Test
    void failsWhileTheEventLoopIsBlocked() {
        ListenerCheck check = new ListenerCheck(List::of, ticks::get, clock);
        clock.advance(ListenerCheck.STALL_LIMIT.plusSeconds(1));
        assertThat(check.call().getStatus()).isEqualTo(HealthCheckResponse.Status.DOWN);

        ticks.incrementAndGet();
        assertThat(check.call().getStatus()).isEqualTo(HealthCheckResponse.Status.UP);
    }
}
