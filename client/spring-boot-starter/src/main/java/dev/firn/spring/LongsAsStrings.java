package dev.firn.spring;

import java.util.Arrays;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.std.ToStringSerializer;

/** Writes longs as JSON strings, since JavaScript rounds numbers above 2^53. Jackson reads either form back. */
final class LongsAsStrings {
    private LongsAsStrings() {}

    static JacksonModule module() {
        return new SimpleModule(LongsAsStrings.class.getName())
                .addSerializer(Long.class, ToStringSerializer.instance)
                .addSerializer(long.class, ToStringSerializer.instance)
                .addSerializer(
                        long[].class,
                        boxing(longs -> Arrays.stream(longs).boxed().toList()))
                .addSerializer(OptionalLong.class, boxing(one -> one.isPresent() ? one.getAsLong() : null));
    }

    /** For the types whose own serializers write numbers directly. */
    private static <T> ValueSerializer<T> boxing(Function<T, @Nullable Object> box) {
        return new ValueSerializer<>() {
            @Override
            public void serialize(T value, JsonGenerator json, SerializationContext context) {
                context.writeValue(json, box.apply(value));
            }
        };
    }
}
