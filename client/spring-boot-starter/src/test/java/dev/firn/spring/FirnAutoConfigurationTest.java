package dev.firn.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.client.Firn;
import dev.firn.client.Problem;
import dev.firn.client.SidecarStatus;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import tools.jackson.databind.JacksonModule;

class FirnAutoConfigurationTest {
    private final ApplicationContextRunner application =
            new ApplicationContextRunner().withConfiguration(AutoConfigurations.of(FirnAutoConfiguration.class));
    private final ApplicationContextRunner inMemory = application.withBean("own", Firn.class, Firn::inMemory);

    @Test
    void ownBeanNeedsNoSidecarAndJsonIsLeftAlone() {
        inMemory.run(context -> assertThat(context)
                .hasSingleBean(Firn.class)
                .hasSingleBean(HealthIndicator.class)
                .doesNotHaveBean(JacksonModule.class));
    }

    @Test
    void healthCanBeTurnedOff() {
        inMemory.withPropertyValues("management.health.firn.enabled=false")
                .run(context -> assertThat(context).doesNotHaveBean(HealthIndicator.class));
    }

    @Test
    void everyIntegrationIsOptional() {
        inMemory.withClassLoader(new FilteredClassLoader(
                        "org.springframework.boot.health", "tools.jackson", "dev.firn.hibernate"))
                .withPropertyValues("firn.json.longs-as-strings=true")
                .run(context -> assertThat(context.getBeanDefinitionNames())
                        .contains("own")
                        .doesNotContain("firnHealthIndicator", "firnLongsAsStrings", "firnHibernateClient"));
    }

    @Test
    void badSettingStopsTheStart() {
        application
                .withPropertyValues("firn.socket=", "firn.url=localhost:7410")
                .run(context ->
                        assertThat(context).getFailure().rootCause().hasMessageContaining("url is not of the form"));
        application
                .withPropertyValues("firn.socket=unused.sock", "firn.timeout=1h")
                .run(context -> assertThat(context).getFailure().rootCause().hasMessageContaining("timeout is PT1H"));
    }

    @Test
    void clientClosesWithTheApplication() {
        application.withPropertyValues("firn.socket=unused.sock").run(context -> {
            Firn firn = context.getBean(Firn.class);

            context.close();

            assertThatThrownBy(() -> firn.ids("orders")).isInstanceOf(IllegalStateException.class);
        });
    }

    @Test
    void healthIsDownOnlyOnceIdsRunOut() {
        assertThat(healthInOutage(true).getStatus()).isEqualTo(Status.UP);
        assertThat(healthInOutage(false).getStatus()).isEqualTo(Status.DOWN);
        assertThat(healthInOutage(false).getDetails())
                .containsEntry("names", Map.of("orders", "Not ready. OperatorUnavailable: Check it."));
    }

    private static Health healthInOutage(boolean ready) {
        Problem problem = new Problem("OperatorUnavailable", "Check it.");
        SidecarStatus status = new SidecarStatus(
                Map.of("orders", new SidecarStatus.Name(ready, Optional.empty(), Optional.of(problem))), "Unknown");
        Object firn = Proxy.newProxyInstance(
                Firn.class.getClassLoader(), new Class<?>[] {Firn.class}, (self, method, arguments) -> status);
        return new FirnHealthIndicator((Firn) firn).health();
    }
}
