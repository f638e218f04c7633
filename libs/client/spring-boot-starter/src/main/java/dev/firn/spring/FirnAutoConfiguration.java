package dev.firn.spring;

import dev.firn.client.Firn;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/**
 * Provides a {@link Firn} bean, and connects it to Actuator's health endpoint and to Hibernate if the application has
 * them.
 */
@AutoConfiguration
@EnableConfigurationProperties(FirnProperties.class)
@Import({Boot3Configuration.class, Boot4Configuration.class})
public final class FirnAutoConfiguration {
    @Bean
    @ConditionalOnMissingBean
    Firn firn(FirnProperties properties) {
        return properties.connect();
    }
}
