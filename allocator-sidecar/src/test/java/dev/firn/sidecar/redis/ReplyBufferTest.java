package dev.firn.sidecar.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ReplyBufferTest {
    private final ReplyBuffer replies = new ReplyBuffer();

    @Test
    void writesIdsOfEveryLength() throws IOException {
        LongStream edges =
                LongStream.iterate(10, power -> power * 10).limit(18).flatMap(power -> LongStream.of(power - 1, power));

        for (long id :
                LongStream.concat(edges, LongStream.of(1, Long.MAX_VALUE)).toArray()) {
            replies.addInteger(id);
            replies.addString(id);

            assertThat(drain())
                    .isEqualTo(":%d\r\n$%d\r\n%d\r\n", id, Long.toString(id).length(), id);
        }
    }

    @Test
    void takesNothingMoreUntilAReplyLongerThanItselfIsOut() throws IOException {
        String text = "0123456789".repeat(1_000);
        replies.addInteger(7);

        replies.add(text.getBytes(US_ASCII));

        assertThat(replies.roomInIds()).isZero();
        assertThat(drain()).isEqualTo(":7\r\n" + text);
        assertThat(replies.roomInIds()).isPositive();
    }

    private String drain() throws IOException {
        ByteArrayOutputStream sent = new ByteArrayOutputStream();
        while (!replies.isEmpty()) {
            replies.sendTo(Channels.newChannel(sent));
        }
        return sent.toString(US_ASCII);
    }
}
