package dev.firn.spring;

import dev.firn.client.Firn;
import dev.firn.client.FirnHealth;
import dev.firn.hibernate.FirnIdGenerator;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.hibernate.autoconfigure.HibernatePropertiesCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/**
 * Sets up the health indicator and Hibernate on Spring Boot 4. {@link Boot3Configuration} has the same code, since Boot
 * 3 has these types in other packages.
 */
@Configuration(proxyBeanMethods = false)
final class Boot4Configuration {
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass({HealthIndicator.class, ConditionalOnEnabledHealthIndicator.class})
    static class ForHealth {
        @Bean
        @ConditionalOnEnabledHealthIndicator("firn")
        @ConditionalOnMissingBean(name = "firnHealthIndicator")
        HealthIndicator firnHealthIndicator(Firn firn) {
            return () -> {
                FirnHealth health = FirnHealth.of(firn);
                return (health.up() ? Health.up() : Health.down())
                        .withDetail("names", health.names())
                        .withDetails(health.summary())
                        .build();
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass({FirnIdGenerator.class, HibernatePropertiesCustomizer.class})
    static class ForHibernate {
        @Bean
        HibernatePropertiesCustomizer firnHibernateClient(Firn firn) {
            return settings -> settings.putIfAbsent(FirnIdGenerator.CLIENT_SETTING, firn);
        }
    }
}
