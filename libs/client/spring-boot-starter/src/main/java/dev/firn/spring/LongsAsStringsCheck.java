package dev.firn.spring;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ApplicationContext;
import org.springframework.util.ClassUtils;

/**
 * Stops the application from starting if {@code firn.json.longs-as-strings} has no effect, as with Gson or a mapper
 * that the application built itself. It writes a sample as Spring MVC would. Without Spring MVC, it tries each Jackson
 * mapper among the beans.
 */
final class LongsAsStringsCheck implements SmartInitializingSingleton {
    /** The sample is public so that any JSON library can serialize it. */
    public record Sample(long id) {}

    private static final Sample SAMPLE = new Sample((1L << 53) + 1);

    private final ApplicationContext beans;

    LongsAsStringsCheck(ApplicationContext beans) {
        this.beans = beans;
    }

    @Override
    public void afterSingletonsInstantiated() {
        try {
            Optional<String> response = hasClass("org.springframework.web.servlet.DispatcherServlet")
                    ? MvcResponses.write(SAMPLE, beans)
                    : Optional.empty();
            List<String> written = response.isPresent() ? List.of(response.get()) : writtenByMappers();
            if (written.stream().noneMatch(json -> json.contains("\"" + SAMPLE.id + "\""))) {
                throw new IllegalStateException(
                        "firn.json.longs-as-strings is true, but this application does not write longs as strings, so browsers would round its IDs. Let Spring Boot set up Jackson, or add Jackson2Strings.allLongs() or Jackson3Strings.allLongs() to your own mapper, or remove the property.");
            }
        } catch (IOException failure) {
            throw new UncheckedIOException("firn.json.longs-as-strings could not be checked", failure);
        }
    }

    private List<String> writtenByMappers() throws IOException {
        List<String> written = new ArrayList<>();
        if (hasClass("com.fasterxml.jackson.databind.ObjectMapper")) {
            for (var mapper : beans.getBeanProvider(com.fasterxml.jackson.databind.ObjectMapper.class)) {
                written.add(mapper.writeValueAsString(SAMPLE));
            }
        }
        if (hasClass("tools.jackson.databind.ObjectMapper")) {
            for (var mapper : beans.getBeanProvider(tools.jackson.databind.ObjectMapper.class)) {
                written.add(mapper.writeValueAsString(SAMPLE));
            }
        }
        return written;
    }

    private boolean hasClass(String className) {
        return ClassUtils.isPresent(className, beans.getClassLoader());
    }
}
