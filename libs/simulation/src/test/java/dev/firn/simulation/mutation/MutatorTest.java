package dev.firn.simulation.mutation;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Mutants survive ordinary refactoring. */
class MutatorTest {
    /** The names in mutants that no refactoring of Firn's code changes. */
    private static final Pattern FIXED_NAME = Pattern.compile(
            "mutant.+|var|Optional|List|Math|Integer|MAX_VALUE|RuntimeException|of|empty|isEmpty|isPresent|equals|map|max|limit|dev|firn|granter|store");

    private static final List<String> DROP_FLOOR =
            List.of("long tick = [[Math.max(wanted, window.firstTick()) => wanted]];");

    static List<Mutant> mutants() {
        return Mutants.ALL;
    }

    /** Renaming a name in the mutant puts it and the source apart just as renaming it in all the source would. */
    @ParameterizedTest
    @MethodSource("mutants")
    void aMutantMakesTheSameEditAfterAnyOfItsNamesHasChanged(Mutant mutant) {
        Map<Path, String> expected = Mutator.LIBRARIES.apply(mutant.excerpts());
        Set<String> names = Token.parse(String.join(" ", mutant.excerpts())).stream()
                .filter(token ->
                        token.isName() && !FIXED_NAME.matcher(token.text()).matches())
                .map(Token::text)
                .collect(toSet());

        assertThat(expected).isNotEmpty();
        for (String name : names) {
            List<String> renamed = mutant.excerpts().stream()
                    .map(excerpt -> Token.replaceEach(
                            excerpt, token -> token.text().equals(name) ? name + "Renamed" : token.text()))
                    .toList();
            assertThat(Mutator.LIBRARIES.apply(renamed).equals(expected))
                    .as("%s after a rename of %s", mutant, name)
                    .isTrue();
        }
    }

    @Test
    void codeIsFoundAfterItWasMovedRenamedAndReformatted() {
        Path moved = Path.of("Moved.java");
        Mutator mutator = new Mutator(new SourceIndex(Map.of(
                Path.of("Similar.java"),
                "long id = Math.max(floor, window.firstId());",
                moved,
                "long next =\n Math.max( // Never below the window.\n desired, window.firstTick());")));

        assertThat(mutator.apply(DROP_FLOOR))
                .containsOnlyKeys(moved)
                .extractingByKey(moved)
                .asString()
                .isEqualToIgnoringWhitespace("long next = desired;");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 | long tick = wanted;
            0 | long id = Math.min(size, pool.left());
            2 | long a = Math.max(wanted, window.firstTick()); long b = Math.max(wanted, window.firstTick());
            """)
    void codeThatIsGoneOrAmbiguousIsAnError(int places, String source) {
        Mutator mutator = new Mutator(new SourceIndex(Map.of(Path.of("Changed.java"), source)));

        assertThatThrownBy(() -> mutator.apply(DROP_FLOOR)).hasMessageStartingWith(places + " places fit");
    }
}
