package dev.firn.issuer.pod;

import static java.util.Objects.requireNonNullElse;

import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import java.io.IOException;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManagerFactory;

/** Where the operator is, and the rules for calling it, whichever HTTPS client a holder uses. */
public record OperatorEndpoint(URI url, TrustManagerFactory trust, Path tokenFile) {
    /** A connection is kept just long enough for quick fetches to share a handshake, so thousands of idle holders keep none. */
    public static final int KEEP_ALIVE_S = 3;

    private static final List<Reason> REPLICA_FAULTS = List.of(
            Reason.OperatorClockSkewed, Reason.StoreUnavailable, Reason.ShuttingDown, Reason.OperatorUnavailable);

    public int port() {
        return url.getPort() < 0 ? 443 : url.getPort();
    }

    /** Reads the value of the Authorization header. Call it for each request, since the kubelet rotates the token. */
    public String readAuthorization() throws IOException {
        String token;
        try {
            token = Files.readString(tokenFile).strip();
        } catch (IOException unreadable) {
            throw new IOException("cannot read the token: " + unreadable, unreadable);
        }
        if (!token.matches("\\p{Graph}+")) {
            throw new IOException(tokenFile + " holds no token");
        }
        return "Bearer " + token;
    }

    /** Whether to connect anew after this reply, since another replica may do better. */
    public static boolean isReplicaFault(Reply reply) {
        return reply instanceof Refusal refusal && REPLICA_FAULTS.stream().anyMatch(refusal::is);
    }

    /** The refusal that stands for a request which brought no reply. */
    public Reply unavailable(Throwable failure) {
        // A failed handshake says why only in its cause.
        Throwable cause = failure instanceof SSLException ? requireNonNullElse(failure.getCause(), failure) : failure;
        String remedy = failure instanceof UnknownHostException
                ? "Its name does not resolve: check that this pod can reach the cluster's DNS, its dnsConfig, and the chart's clusterDomain."
                : "Check that it is running, and that network policies and the mesh let this pod reach that port.";
        return Reason.OperatorUnavailable.because("No answer from the operator at %s (%s). %s"
                .formatted(url, requireNonNullElse(cause.getMessage(), cause), remedy));
    }
}
