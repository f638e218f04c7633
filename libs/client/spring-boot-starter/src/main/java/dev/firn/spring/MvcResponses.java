package dev.firn.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import org.springframework.context.ApplicationContext;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpOutputMessage;
import org.springframework.http.MediaType;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;

/** Writes a value as JSON with the converter that Spring MVC would choose for a controller's response. */
final class MvcResponses {
    private static final String ADAPTER = "requestMappingHandlerAdapter";

    private MvcResponses() {}

    /** Returns the JSON, or empty if the application does not run Spring MVC or has no JSON converter. */
    @SuppressWarnings("unchecked") // The cast follows the converter's canWrite check.
    static Optional<String> write(Object value, ApplicationContext beans) throws IOException {
        if (beans.containsBean(ADAPTER) && beans.getBean(ADAPTER) instanceof RequestMappingHandlerAdapter adapter) {
            for (HttpMessageConverter<?> converter : adapter.getMessageConverters()) {
                if (converter.canWrite(value.getClass(), MediaType.APPLICATION_JSON)) {
                    Reply reply = new Reply();
                    ((HttpMessageConverter<Object>) converter).write(value, MediaType.APPLICATION_JSON, reply);
                    return Optional.of(reply.body.toString(UTF_8));
                }
            }
        }
        return Optional.empty();
    }

    private static final class Reply implements HttpOutputMessage {
        private final HttpHeaders headers = new HttpHeaders();
        private final ByteArrayOutputStream body = new ByteArrayOutputStream();

        @Override
        public HttpHeaders getHeaders() {
            return headers;
        }

        @Override
        public OutputStream getBody() {
            return body;
        }
    }
}
