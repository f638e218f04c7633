package dev.firn.sidecar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.sidecar.testing.Answer;
import dev.firn.sidecar.testing.Connection;
import dev.firn.sidecar.testing.Ports;
import io.vertx.core.json.JsonObject;
import io.vertx.json.schema.Draft;
import io.vertx.json.schema.JsonSchema;
import io.vertx.json.schema.JsonSchemaOptions;
import io.vertx.json.schema.Validator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;

/** The server does what {@code docs/openapi.yaml} says, and has no native path that it leaves out. */
class OpenApiTest extends GatewayFixture {
    private final JsonObject document = new JsonObject(
            new JsonObject(new Yaml().<Map<String, Object>>load(Files.readString(Path.of("../docs/openapi.yaml"))))
                    .encode());
    private final JsonObject paths = document.getJsonObject("paths");

    OpenApiTest() throws IOException {}

    @Test
    void everyDocumentedReplyOccursAndFitsItsSchema() throws IOException {
        start(options("orders, tickets, absent", folder, Ports.free()), operator);
        startGateway(KEYS.replace("planned]", "planned], limits: {idsPerSecond: 1}"));
        getAs(DESK, "/v1/uuid?count=1000");
        Set<String> documented = new TreeSet<>();
        Set<String> seen = new TreeSet<>();
        for (String path : paths.fieldNames()) {
            JsonObject responses =
                    paths.getJsonObject(path).getJsonObject("get").getJsonObject("responses");
            responses
                    .fieldNames()
                    .forEach(status -> content(responses, status)
                            .fieldNames()
                            .forEach(type -> documented.add(path + " " + status + " " + type)));
            for (Answer answer : callEveryWay(path)) {
                String type = answer.headers().get("content-type").split(";", -1)[0];
                seen.add(path + " " + answer.status() + " " + type);
                assertThat(documented).containsAll(seen);
                JsonObject schema = content(responses, Integer.toString(answer.status()))
                        .getJsonObject(type)
                        .getJsonObject("schema")
                        .copy()
                        .put("components", document.getJsonObject("components").copy());
                Validator validator = Validator.create(
                        JsonSchema.of(schema),
                        new JsonSchemaOptions().setDraft(Draft.DRAFT202012).setBaseUri("app://firn"));
                assertThat(validator
                                .validate(type.endsWith("json") ? answer.json() : answer.body())
                                .getValid())
                        .as("%s: %s", path, answer.body())
                        .isTrue();
            }
        }
        assertThat(seen).isEqualTo(documented);
    }

    @Test
    void itListsThePathsThatTheServerNames() {
        startWithIds("orders");
        assertThat(Pattern.compile("/v1/[^ ,.]+")
                        .matcher(get("/").json().getString("detail"))
                        .results()
                        .map(match -> match.group()))
                .containsExactlyInAnyOrderElementsOf(paths.fieldNames());
    }

    private List<Answer> callEveryWay(String path) {
        return Stream.of("orders", "tickets", "absent", "unlisted")
                .map(name -> path.replace("{name}", name))
                .flatMap(target -> target.contains("{")
                        ? Stream.of("6291476487", "0").map(id -> target.replaceAll("\\{\\w+}", id))
                        : Stream.of("", "?count=3", "?count=0").map(query -> target + query))
                .distinct()
                .flatMap(target -> Stream.of(
                        get(target),
                        get(target, "Accept: application/json"),
                        getAs(DESK, target),
                        Connection.get(port, target)))
                .toList();
    }

    private JsonObject content(JsonObject responses, String status) {
        JsonObject response = responses.getJsonObject(status);
        String shared = response.getString("$ref");
        return (shared == null
                        ? response
                        : document.getJsonObject("components")
                                .getJsonObject("responses")
                                .getJsonObject(shared.substring(shared.lastIndexOf('/') + 1)))
                .getJsonObject("content");
    }
}
