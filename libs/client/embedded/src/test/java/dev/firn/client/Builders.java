package dev.firn.client;

import java.util.Map;

/** Gives tests in other packages a builder with an environment of their choice. */
public final class Builders {
    private Builders() {}

    public static FirnBuilder in(Map<String, String> environment) {
        return new FirnBuilder(environment);
    }
}
