package dev.firn.model.testing;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tags that Leaf, Tinyid or CosId accepts, and that mean something else in a URL, an annotation or a shell. */
public final class Tags {
    public static final List<String> AWKWARD = List.of(
            "订单",
            "shop.orders@261102",
            "{shop}.__share__",
            "a b",
            "a+b",
            "订+单",
            "a%20b",
            "a/runs",
            "a?count=2#x",
            "a;b=c,d&e",
            "*",
            "..",
            "$(HOME)",
            "\"<b>'\\",
            "😀".repeat(128));

    private static final List<String> PIECES =
            List.of("a", "Z", "2", "5", "%", "%25", "+", " ", ",", ";", "=", "/", "*", "$", "\\", "订", "😀", "\u3000");

    private Tags() {}

    /** The same ones in every run. */
    public static List<String> random(int count) {
        Random random = new Random(1);
        return Stream.generate(() -> random.ints(1 + random.nextInt(8), 0, PIECES.size())
                        .mapToObj(PIECES::get)
                        .collect(Collectors.joining()))
                .limit(count)
                .toList();
    }
}
