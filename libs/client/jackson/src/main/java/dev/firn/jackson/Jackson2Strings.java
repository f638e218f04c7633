package dev.firn.jackson;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import java.io.IOException;
import java.util.OptionalLong;

/** Makes Jackson 2 write longs as strings. */
public final class Jackson2Strings {
    private Jackson2Strings() {}

    /**
     * Returns a module that writes every {@code long}, {@code Long}, {@code long[]} and {@code OptionalLong} as
     * strings.
     */
    public static Module allLongs() {
        return new SimpleModule(Jackson2Strings.class.getName())
                .addSerializer(Long.class, ToStringSerializer.instance)
                .addSerializer(long.class, ToStringSerializer.instance)
                .addSerializer(long[].class, new Serializer())
                .addSerializer(OptionalLong.class, new Serializer());
    }

    /** The serializer that {@link IdAsString} selects. */
    public static final class Serializer extends JsonSerializer<Object> {
        @Override
        public void serialize(Object value, JsonGenerator json, SerializerProvider context) throws IOException {
            context.defaultSerializeValue(IdStrings.of(value), json);
        }

        @Override
        public boolean isEmpty(SerializerProvider context, Object value) {
            return IdStrings.isEmpty(value);
        }
    }
}
