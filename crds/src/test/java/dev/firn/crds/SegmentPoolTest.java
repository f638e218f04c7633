package dev.firn.crds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.model.settings.ClusterShare;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SegmentPoolTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                      | 1000000
            {start: 1}                              | 10000
            {start: 1, max: 2147483647}             | 276
            {start: 1500000000, max: 2147483647}    | 83
            {start: 1, max: 99999999}               | 12
            {start: 1, max: 1000}                   | 1
            {start: 1, max: 1000, maxRate: 500}     | 500
            """)
    void theDefaultRateWouldSpendAPoolWithAStartIn90Days(String spec, long maxRate) {
        SegmentPool pool = new KubernetesSerialization().unmarshal("spec: " + spec, SegmentPool.class);
        assertThat(pool.settings(ClusterShare.WHOLE).maxRate()).isEqualTo(maxRate);
    }
}
