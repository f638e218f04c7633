package dev.firn.issuer.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.model.protocol.Refusal;
import dev.firn.model.testing.Specs;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class ShardPlacementTest extends QueueFixture {
    private final List<Object> answers = new ArrayList<>();

    @Test
    void callersWhoCameBeforeTheFirstGrantAreCheckedWhenItComes() {
        ask(OptionalLong.empty());
        ask(OptionalLong.of(69));
        ask(OptionalLong.empty());
        grantWorkerId(Specs.sharded(6));

        assertThat(answers).containsExactly("BadRequest", "BadRequest", 5L, 5L);
    }

    @Test
    void aPoolRefusesAShardAndSpendsNoId() {
        ask(OptionalLong.of(3));
        grant();
        ask(OptionalLong.of(3));
        assertThat(queue.drawAtOnce(1, OptionalLong.of(3))).isNull();
        ask(OptionalLong.empty());

        assertThat(answers).containsExactly("BadRequest", "BadRequest", 1L, 2L);
    }

    @Test
    void aRequestWithNoShardSpendsNoId() {
        ask(OptionalLong.of(0));
        grantWorkerId(Specs.sharded(2));
        long before = queue.drawAtOnce(1, OptionalLong.of(0)).first();
        ask(OptionalLong.empty());
        assertThat(queue.drawAtOnce(1)).isNull();

        assertThat(queue.drawAtOnce(1, OptionalLong.of(3)).first()).isEqualTo(before + 4 + 3);
    }

    /** Asks for two IDs, and records each modulo 64, or the reason of the refusal. */
    private void ask(OptionalLong shard) {
        queue.submit(2, new Caller() {
            @Override
            public void receive(Batch batch) {
                batch.ids().forEachRemaining((long id) -> answers.add(id % 64));
            }

            @Override
            public void refuse(Refusal refusal) {
                answers.add(refusal.reason());
            }

            @Override
            public boolean isGone() {
                return false;
            }

            @Override
            public OptionalLong shard() {
                return shard;
            }
        });
    }
}
