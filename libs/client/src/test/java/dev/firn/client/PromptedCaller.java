package dev.firn.client;

import java.io.IOException;

/** An application that draws a burst, and then prints one ID for each byte of its input. */
final class PromptedCaller {
    private PromptedCaller() {}

    public static void main(String[] args) throws IOException {
        long last = 0;
        for (int i = 0; i < 100_000; i++) {
            try (Firn firn = Firn.connect()) {
                last = firn.ids("orders").nextLong();
            }
        }
        System.out.println(last);
        while (System.in.read() >= 0) {
            System.out.println(Firn.connect().ids("orders").nextLong());
        }
    }
}
