package dev.firn.operator.tls;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.operator.testing.Replica;
import dev.firn.operator.testing.StandInApiServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.junit.jupiter.api.Test;

class HandshakeCrowdIT {
    private static final int CROWD = 800;
    private static final int ROUNDS = 3;
    private static final int MAX_ROUNDS = 30;
    private static final int TLS_HANDSHAKE_RECORD = 22;

    @Test
    void theWebhookAndTheProbesAnswerWhileSidecarsAreBeingTurnedAway() throws Exception {
        try (StandInApiServer api = new StandInApiServer(request -> {});
                Replica replica = Replica.packaged(api)) {
            byte[] hello = clientHello();
            int overflows = 0;
            for (int round = 0; round < MAX_ROUNDS && overflows < ROUNDS; round++) {
                List<Socket> crowd = new ArrayList<>();
                for (int i = 0; i < CROWD; i++) {
                    crowd.add(new Socket(InetAddress.getLoopbackAddress(), replica.grantPort()));
                }
                for (Socket sidecar : crowd) {
                    sidecar.getOutputStream().write(hello);
                }
                assertThat(replica.status("/healthz")).isEqualTo(200);
                assertThat(replica.admitsAPod()).isTrue();
                overflows +=
                        crowd.stream().filter(HandshakeCrowdIT::wasTurnedAway).count() > 0 ? 1 : 0;
            }
            assertThat(overflows)
                    .as("rounds in which the queue of handshakes was full")
                    .isEqualTo(ROUNDS);
        }
    }

    private static boolean wasTurnedAway(Socket sidecar) {
        try (sidecar) {
            return sidecar.getInputStream().read() != TLS_HANDSHAKE_RECORD;
        } catch (IOException reset) {
            return true;
        }
    }

    private static byte[] clientHello() throws Exception {
        SSLEngine client = SSLContext.getDefault().createSSLEngine();
        client.setUseClientMode(true);
        ByteBuffer hello = ByteBuffer.allocate(client.getSession().getPacketBufferSize());
        byte[] bytes = new byte[client.wrap(ByteBuffer.allocate(0), hello).bytesProduced()];
        hello.flip().get(bytes);
        return bytes;
    }
}
