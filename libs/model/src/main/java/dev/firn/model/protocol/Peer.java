package dev.firn.model.protocol;

import java.util.regex.Pattern;

/**
 * The gateway replica that holds an ordering lease, as the other replicas reach it.
 *
 * @param address in the form of {@link #ADDRESS}, or empty text for a holder that has no peers
 * @param credential shows the holder that the operator lets the sender draw from the pool
 */
public record Peer(String address, String credential) {
    /** An IP address and a port. With TLS, the SHA-256 of the holder's certificate follows. */
    public static final Pattern ADDRESS =
            Pattern.compile("([0-9.]{7,15}|\\[[0-9a-fA-F:.]{2,45}]):([0-9]{1,5})(?:#([0-9a-f]{64}))?");

    /** Leaves the credential out, so that no log can hold it. */
    @Override
    public String toString() {
        return address;
    }
}
