package dev.firn.e2e;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.firn.e2e.harness.Command;
import dev.firn.model.Clock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Enforces the table of modules in the tour of the code. */
class ArchitectureTest {
    /** Each row has a module, the packages under dev.firn that it may use, and the libraries that it may use. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            libs/model        | model                                               | java
            libs/granter      | granter model                                       | java
            libs/issuer       | issuer model                                        | java
            libs/client       | client model                                        | org.crac
            libs/client/embedded | embedded client issuer model                     | io.micrometer
            libs/sql          | sql granter model                                   | org.postgresql org.mariadb
            libs/manifests    | manifests crds granter model                        | io.fabric8.kubernetes.api.model com.fasterxml org.yaml
            crds              | crds granter model                                  | io.fabric8 com.fasterxml.jackson
            allocator-sidecar | sidecar issuer model                                | io.vertx io.netty org.yaml jdk.net
            cli               | cli sidecar manifests sql crds issuer granter model | picocli io.fabric8 com.fasterxml org.yaml org.apache.commons.csv com.alibaba.druid
            operator          | operator sql crds granter model                     | io.quarkus io.quarkiverse.operatorsdk io.smallrye org.eclipse.microprofile.health io.micrometer io.prometheus.client jakarta org.jboss.logging io.vertx io.netty io.javaoperatorsdk io.fabric8 com.fasterxml org.bouncycastle com.github.benmanes.caffeine
            """)
    void aModuleUsesOnlyWhatItMay(String module, String firnPackages, String libraries) {
        String[] packages = Stream.concat(
                        Stream.of(firnPackages.split(" ", -1)).map(name -> "dev.firn." + name),
                        Stream.of((libraries + " java javax org.jspecify").split(" ", -1)))
                .map(name -> name + "..")
                .toArray(String[]::new);
        classes()
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(packages)
                .check(classesOf(module));
    }

    @Test
    void noPackagesFormACycle() throws IOException {
        slices().matching("dev.firn.(**)").should().beFreeOfCycles().check(allClasses());
    }

    @Test
    void onlyThePublicApiOfVertxIsUsed() throws IOException {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.vertx..internal..", "io.vertx..impl..")
                .check(allClasses());
    }

    @Test
    void everyPackageSaysWhichClassToReadFirst() throws IOException {
        Pattern pointer = Pattern.compile("Start[\\s*]+at[\\s*]+\\{@link");
        for (Path module : modules()) {
            try (Stream<Path> files = Files.walk(module.resolve("src/main/java"))) {
                List<Path> packages = files.filter(file -> file.toString().endsWith(".java"))
                        .map(Path::getParent)
                        .distinct()
                        .toList();
                assertThat(packages)
                        .allSatisfy(folder -> assertThat(folder.resolve("package-info.java"))
                                .content()
                                .containsPattern(pointer));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"libs/model", "libs/granter", "libs/issuer"})
    void theSimulatedLibrariesAreGivenTheirClockRandomnessAndStorage(String module) {
        JavaClasses library = classesOf(module);
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.firn.issuer.file", "dev.firn.issuer.pod")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.nio.file..", "java.nio.channels..", "java.net..", "java.sql..")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(
                        Thread.class,
                        Random.class,
                        SecureRandom.class,
                        ThreadLocalRandom.class,
                        SplittableRandom.class,
                        Executors.class)
                .orShould()
                .callMethod(Instant.class, "now")
                .check(library);
        noClasses()
                .that()
                .haveNameNotMatching(Pattern.quote(Clock.class.getName()) + ".*")
                .should()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .accessField(Clock.class, "SYSTEM")
                .check(library);
    }

    private static JavaClasses classesOf(String module) {
        return new ClassFileImporter().importPath(Command.ROOT.resolve(module + "/target/classes"));
    }

    private static JavaClasses allClasses() throws IOException {
        List<Path> folders = modules().stream()
                .map(module -> module.resolve("target/classes"))
                .toList();
        assertThat(folders).as("build every module first").allMatch(Files::isDirectory);
        return new ClassFileImporter().importPaths(folders);
    }

    /** The modules of the root POM that have source code. */
    private static List<Path> modules() throws IOException {
        return Pattern.compile("<module>(.+)</module>")
                .matcher(Files.readString(Command.ROOT.resolve("pom.xml")))
                .results()
                .map(match -> Command.ROOT.resolve(match.group(1)))
                .filter(module -> Files.isDirectory(module.resolve("src/main/java")))
                .toList();
    }
}
