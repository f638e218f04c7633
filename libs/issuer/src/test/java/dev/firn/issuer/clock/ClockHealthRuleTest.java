package dev.firn.issuer.clock;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.issuer.allocator.ClockHealth.State;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClockHealthRuleTest {
    @ParameterizedTest
    @CsvSource({
        "0,-1990,0,64,Synchronized",
        "2,0,0,64,Synchronized",
        "3,0,0,64,Unsynchronized",
        "0,-1991,0,64,Unsynchronized",
        "0,1991,0,64,Unsynchronized",
        "0,0,1800,2,Synchronized",
        "0,0,1801,2,Unsynchronized",
        "0,0,8192,1024,Synchronized",
        "0,0,8193,1024,Unsynchronized"
    })
    void judgesChronyByLeapStatusErrorBoundAndAge(
            int leapStatus, double correctionMs, long ageS, long intervalS, State expected) {
        TrackingReport tracking = new TrackingReport(1, 2, leapStatus, 0, correctionMs, 8, 6, intervalS * 1e3);

        assertThat(tracking.health(ageS * 1_000).state()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "0,0x2001,1000000,Synchronized",
        "1,0x10,500,Synchronized",
        "0,0,2000001,Unsynchronized",
        "5,0,500,Unsynchronized",
        "0,0x40,500,Unsynchronized"
    })
    void judgesTheKernelByStateFlagAndErrorBound(int state, int status, long maxErrorUs, State expected) {
        assertThat(KernelHealthSource.judge(new Adjtimex.Reading(state, status, maxErrorUs))
                        .state())
                .isEqualTo(expected);
    }
}
