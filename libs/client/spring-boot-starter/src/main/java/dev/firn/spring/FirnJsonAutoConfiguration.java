package dev.firn.spring;

import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firn.jackson.Jackson2Strings;
import dev.firn.jackson.Jackson3Strings;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.type.AnnotatedTypeMetadata;
import tools.jackson.databind.JacksonModule;

/** Applies {@code firn.json.longs-as-strings}. It needs no client, so that JSON and web test slices can load it alone. */
@AutoConfiguration
@Conditional(FirnJsonAutoConfiguration.IsEnabled.class)
public final class FirnJsonAutoConfiguration {
    @Bean
    LongsAsStringsCheck firnLongsAsStringsCheck(ApplicationContext beans) {
        return new LongsAsStringsCheck(beans);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ObjectMapper.class)
    static class ForJackson2 {
        @Bean
        Module firnLongsAsStringsForJackson2() {
            return Jackson2Strings.allLongs();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(JacksonModule.class)
    static class ForJackson3 {
        @Bean
        JacksonModule firnLongsAsStrings() {
            return Jackson3Strings.allLongs();
        }
    }

    /**
     * Binds the property as a boolean, since {@code @ConditionalOnProperty} would treat "yes" and a misspelt "true" as
     * false.
     */
    static final class IsEnabled implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return Binder.get(context.getEnvironment())
                    .bind("firn.json.longs-as-strings", Boolean.class)
                    .orElse(false);
        }
    }
}
