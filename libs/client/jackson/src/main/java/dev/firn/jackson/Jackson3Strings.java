package dev.firn.jackson;

import java.util.OptionalLong;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.std.ToStringSerializer;

/** Makes Jackson 3 write longs as strings. */
public final class Jackson3Strings {
    private Jackson3Strings() {}

    /**
     * Returns a module that writes every {@code long}, {@code Long}, {@code long[]} and {@code OptionalLong} as
     * strings.
     */
    public static JacksonModule allLongs() {
        return new SimpleModule(Jackson3Strings.class.getName())
                .addSerializer(Long.class, ToStringSerializer.instance)
                .addSerializer(long.class, ToStringSerializer.instance)
                .addSerializer(long[].class, new Serializer())
                .addSerializer(OptionalLong.class, new Serializer());
    }

    /** The serializer that {@link IdAsString} selects. */
    public static final class Serializer extends ValueSerializer<Object> {
        @Override
        public void serialize(Object value, JsonGenerator json, SerializationContext context) {
            context.writeValue(json, IdStrings.of(value));
        }

        @Override
        public boolean isEmpty(SerializationContext context, Object value) {
            return IdStrings.isEmpty(value);
        }
    }
}
