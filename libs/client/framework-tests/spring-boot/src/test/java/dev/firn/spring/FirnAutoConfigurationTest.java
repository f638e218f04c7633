package dev.firn.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firn.client.Firn;
import dev.firn.jackson.Jackson2Strings;
import dev.firn.test.TestFirn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.web.servlet.config.annotation.DelegatingWebMvcConfiguration;

class FirnAutoConfigurationTest {
    private static final AutoConfigurations FIRN =
            AutoConfigurations.of(FirnAutoConfiguration.class, FirnJsonAutoConfiguration.class);
    private static final String NO_EFFECT = "firn.json.longs-as-strings is true, but";

    private final ApplicationContextRunner application = new ApplicationContextRunner().withConfiguration(FIRN);
    private final ApplicationContextRunner inMemory = application.withBean("own", Firn.class, Firn::inMemory);

    @Test
    void ownBeanNeedsNoSidecarAndJsonIsLeftAlone() {
        inMemory.run(context -> {
            assertThat(context).hasSingleBean(Firn.class).hasBean("firnHealthIndicator");
            assertThat(context.getBeanDefinitionNames()).noneMatch(name -> name.contains("LongsAsStrings"));
        });
    }

    @Test
    void manifestsAreServedBesideBootsLibraries(@TempDir Path dir) throws IOException {
        Path manifest = Files.writeString(dir.resolve("ids.yaml"), """
                apiVersion: firn.dev/v1alpha1
                kind: SegmentPool
                metadata: {name: tickets}
                spec: {start: 7, encoding: {prefix: t_}}
                """);

        application
                .withBean("own", Firn.class, () -> TestFirn.fromManifests(manifest))
                .run(context -> assertThat(
                                context.getBean(Firn.class).ids("tickets").nextString())
                        .isEqualTo("t_7"));
    }

    @Test
    void healthCanBeTurnedOff() {
        inMemory.withPropertyValues("management.health.firn.enabled=false")
                .run(context -> assertThat(context).doesNotHaveBean("firnHealthIndicator"));
    }

    @Test
    void everyIntegrationIsOptional() {
        inMemory.withClassLoader(new FilteredClassLoader(
                        "org.springframework.boot.health",
                        "org.springframework.boot.actuate",
                        "tools.jackson",
                        "com.fasterxml",
                        "dev.firn.hibernate"))
                .run(context -> assertThat(context.getBeanDefinitionNames())
                        .contains("own")
                        .doesNotContain("firnHealthIndicator", "firnHibernateClient"));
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
        inMemory.withPropertyValues("firn.json.long-as-string=true")
                .run(context -> assertThat(context).getFailure().rootCause().hasMessageContaining("long-as-string"));
        inMemory.withPropertyValues("firn.json.longs-as-strings=ture")
                .run(context -> assertThat(context).getFailure().rootCause().hasMessageContaining("ture"));
    }

    @Test
    void longsAsStringsThatWouldHaveNoEffectStopsTheStart() {
        ApplicationContextRunner wanting = inMemory.withPropertyValues("firn.json.longs-as-strings=yes");

        wanting.withClassLoader(new FilteredClassLoader("tools.jackson", "com.fasterxml"))
                .run(context -> assertThat(context).getFailure().hasMessageContaining(NO_EFFECT));
        wanting.withBean(ObjectMapper.class, () -> new ObjectMapper())
                .run(context -> assertThat(context).getFailure().hasMessageContaining(NO_EFFECT));
        wanting.withBean(ObjectMapper.class, FirnAutoConfigurationTest::mapperWithTheModule)
                .run(context -> assertThat(context).hasNotFailed());
    }

    /** As under {@code @EnableWebMvc}, which makes a mapper of its own. */
    @Test
    void longsAsStringsThatMvcPassesOverStopsTheStart() {
        new WebApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(FirnJsonAutoConfiguration.class))
                .withUserConfiguration(DelegatingWebMvcConfiguration.class)
                .withBean(ObjectMapper.class, FirnAutoConfigurationTest::mapperWithTheModule)
                .withPropertyValues("firn.json.longs-as-strings=true")
                .run(context -> assertThat(context).getFailure().hasMessageContaining(NO_EFFECT));
    }

    @Test
    void clientClosesWithTheApplication() {
        application.withPropertyValues("firn.socket=unused.sock").run(context -> {
            Firn firn = context.getBean(Firn.class);

            context.close();

            assertThatThrownBy(() -> firn.ids("orders")).isInstanceOf(IllegalStateException.class);
        });
    }

    private static ObjectMapper mapperWithTheModule() {
        return new ObjectMapper().registerModule(Jackson2Strings.allLongs());
    }
}
