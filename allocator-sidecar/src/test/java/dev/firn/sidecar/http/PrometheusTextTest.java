package dev.firn.sidecar.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.issuer.queue.DurationHistogram;
import org.junit.jupiter.api.Test;

class PrometheusTextTest {
    @Test
    void keepsAFamilyTogetherAndEscapesLabels() {
        PrometheusText out = new PrometheusText();
        out.with("name", "a").counter("x_total", "Xs.", 1);
        out.flag("y", "Y.", true);
        out.with("name", "\"b\\\n").with("more", 2).counter("x_total", "Xs.", 2.5);
        assertThat(out.text()).isEqualTo("""
                # HELP x_total Xs.
                # TYPE x_total counter
                x_total{name="a"} 1
                x_total{name="\\"b\\\\\\n",more="2"} 2.5
                # HELP y Y.
                # TYPE y gauge
                y 1
                """);
    }

    @Test
    void aBucketHoldsAllUpToItsBound() {
        DurationHistogram histogram = new DurationHistogram(0.01, 10);
        histogram.observe(10_000_000, 2);
        histogram.observe(20_000_000_000L, 1);
        PrometheusText out = new PrometheusText();
        out.histogram("t_seconds", "T.", histogram);
        assertThat(out.text().lines().skip(2))
                .containsExactly(
                        "t_seconds_bucket{le=\"0.01\"} 2",
                        "t_seconds_bucket{le=\"10\"} 2",
                        "t_seconds_bucket{le=\"+Inf\"} 3",
                        "t_seconds_sum 20.02",
                        "t_seconds_count 3");
    }
}
