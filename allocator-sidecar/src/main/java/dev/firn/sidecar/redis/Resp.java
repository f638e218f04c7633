package dev.firn.sidecar.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.model.protocol.Refusal;

/** Replies in the forms that versions 2 and 3 of the protocol share. */
final class Resp {
    private Resp() {}

    static byte[] status(String word) {
        return line("+" + word);
    }

    /**
     * An error, whose first word is its code. Control characters are replaced, since the detail may quote the client.
     */
    static byte[] error(Refusal refusal) {
        return line("-" + (refusal.reason() + " " + refusal.detail()).replaceAll("\\p{Cc}", " "));
    }

    static byte[] integer(long value) {
        return line(":" + value);
    }

    static byte[] arrayHeader(int size) {
        return line("*" + size);
    }

    static byte[] string(byte[] value) {
        return ("$" + value.length + "\r\n" + new String(value, ISO_8859_1) + "\r\n").getBytes(ISO_8859_1);
    }

    static byte[] line(String text) {
        return (text + "\r\n").getBytes(UTF_8);
    }
}
