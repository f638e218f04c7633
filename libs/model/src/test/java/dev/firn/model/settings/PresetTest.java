package dev.firn.model.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PresetTest {
    /** Each vector is the ID that the system gives worker 5 and sequence 7 at the start of 2024. */
    @ParameterizedTest
    @CsvSource({
        "Twitter, 1741610183685066759, 2080-07-10",
        "Leaf, 1741610183685066759, 2080-07-10",
        "MyBatisPlus, 1741610183685066759, 2080-07-10",
        "Sonyflake, 494152093532618757, 2188-11-16",
        "ShardingSphere, 948369044275220487, 2086-07-08",
        "CosId, 532106182656020487, 2089-08-30",
        "UidGenerator, 8259861201341685767, 2024-11-20"
    })
    void decodesItsSystemsIdsInAnyTimeZone(Preset preset, long id, String endsOn) {
        Instant time = Instant.parse("2024-01-01T00:00:00Z");
        TimeZone original = TimeZone.getDefault();
        try {
            for (String zone : List.of("UTC", "Asia/Shanghai", "America/New_York")) {
                TimeZone.setDefault(TimeZone.getTimeZone(zone));
                Layout layout = preset.layout();
                assertThat(layout.decode(id)).contains(new Layout.Parts(time, 5, 7));
                assertThat(layout.id(layout.tickAt(time.toEpochMilli()), 5, 7)).isEqualTo(id);
                assertThat(Instant.ofEpochMilli(layout.endMs()).toString()).startsWith(endsOn);
            }
        } finally {
            TimeZone.setDefault(original);
        }
    }

    @Test
    void theDefaultPresetIsTheDefaultLayout() {
        assertThat(Preset.Default.layout()).isEqualTo(Layout.DEFAULT);
    }
}
