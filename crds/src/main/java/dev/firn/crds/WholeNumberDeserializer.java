package dev.firn.crds;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.io.IOException;
import java.math.BigDecimal;

/**
 * Reads a field that may be a number or a string. Fabric8's own deserializer fails above 2^31, and one such object
 * would stop the watch of its whole kind. Like the schema, this accepts a number only if it is too small to have been
 * rounded as a double.
 */
public final class WholeNumberDeserializer extends JsonDeserializer<IntOrString> {
    @Override
    public IntOrString deserialize(JsonParser parser, DeserializationContext context) throws IOException {
        JsonNode node = parser.readValueAsTree();
        if (node.isTextual()) {
            return new IntOrString(node.textValue());
        }
        if (node.canConvertToExactIntegral()
                && node.decimalValue().compareTo(BigDecimal.valueOf(SegmentPoolSpec.MAX_UNQUOTED)) <= 0) {
            return new IntOrString(node.bigIntegerValue().toString());
        }
        throw MismatchedInputException.from(parser, IntOrString.class, "not exact");
    }
}
