package dev.firn.sidecar.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Deque;
import org.junit.jupiter.api.Test;

class BusyPollTest {
    private final Deque<Runnable> turns = new ArrayDeque<>();
    private long nowNs;
    private final BusyPoll poll = new BusyPoll(() -> nowNs, turns::add);

    @Test
    void sleepsBetweenTheRequestsOfACallerThatAsksFiveThousandTimesASecond() {
        reply(1_000, 200_000);

        assertThat(turns).isEmpty();
    }

    @Test
    void pollsWithOneTaskForATightLoopAndStopsWhenThatEnds() {
        reply(1_000, 20_000);
        turns.remove().run();
        assertThat(turns).hasSize(1);

        nowNs += 125_000;
        turns.remove().run();
        assertThat(turns).isEmpty();

        reply(1_000, 20_000);
        assertThat(turns).hasSize(1);
    }

    private void reply(int times, long gapNs) {
        for (int i = 0; i < times; i++) {
            nowNs += gapNs;
            poll.afterReply();
        }
    }
}
