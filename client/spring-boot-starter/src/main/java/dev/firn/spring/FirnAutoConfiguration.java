package dev.firn.spring;

import dev.firn.client.Firn;
import dev.firn.hibernate.FirnIdGenerator;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.hibernate.autoconfigure.HibernatePropertiesCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import tools.jackson.databind.JacksonModule;

/** A {@link Firn} bean, joined to whichever of health, Jackson and Hibernate the application has. */
@AutoConfiguration
@EnableConfigurationProperties(FirnProperties.class)
public final class FirnAutoConfiguration {
    @Bean
    @ConditionalOnMissingBean
    Firn firn(FirnProperties properties) {
        return properties.connect();
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(HealthIndicator.class)
    static class ForHealth {
        @Bean
        @ConditionalOnEnabledHealthIndicator("firn")
        @ConditionalOnMissingBean(name = "firnHealthIndicator")
        HealthIndicator firnHealthIndicator(Firn firn) {
            return new FirnHealthIndicator(firn);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(JacksonModule.class)
    @ConditionalOnBooleanProperty("firn.json.longs-as-strings")
    static class ForJackson {
        @Bean
        JacksonModule firnLongsAsStrings() {
            return LongsAsStrings.module();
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
