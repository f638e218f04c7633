package dev.firn.e2e.programs;

import dev.firn.client.Firn;

/**
 * Draws one ID under each name that it is given, and then idles. It prints how long that took and when it was done, in
 * milliseconds. With no names it never loads Firn.
 */
public final class FirstIds {
    private FirstIds() {}

    public static void main(String[] names) throws InterruptedException {
        long startNs = System.nanoTime();
        if (names.length > 0) {
            Firn firn = Firn.connect();
            for (String name : names) {
                firn.ids(name).nextLong();
            }
        }
        long tookMs = (System.nanoTime() - startNs) / 1_000_000;
        long doneAtMs = System.currentTimeMillis();
        System.gc();
        System.out.println("Drew " + tookMs + " " + doneAtMs);
        Thread.sleep(Long.MAX_VALUE);
    }
}
