package dev.firn.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GatewayCheckTest {
    private static final AnnotatedPod POD = new AnnotatedPod(new KubernetesSerialization()
            .unmarshal("metadata: {name: gateway, namespace: shop}\nspec: {nodeName: n1}", Pod.class));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            firn_grant_failing{resource="1"} 0               | ''
            firn_grant_failing{resource="2"} 1               | Problem pod shop/gateway
            firn_reload_failing{file="keys"} 1               | Problem pod shop/gateway
            firn_certificate_expiry_timestamp_seconds 999    | Problem pod shop/gateway
            firn_certificate_expiry_timestamp_seconds 90000  | Warning pod shop/gateway
            firn_certificate_expiry_timestamp_seconds 1.8E9  | ''
            firn_clock_health{state="Synchronized"} 1        | ''
            firn_clock_health{state="Unsynchronized"} 1      | Warning node n1
            """)
    void reportsOnlyWhatIsWrong(String sample, String expected) {
        assertThat(new GatewayCheck(POD, "# HELP firn_grant_failing 1\n" + sample + "\n")
                        .findings(Instant.ofEpochSecond(1_000)).stream()
                                .map(it -> it.severity() + " " + it.subject())
                                .collect(Collectors.joining(", ")))
                .isEqualTo(expected);
    }
}
