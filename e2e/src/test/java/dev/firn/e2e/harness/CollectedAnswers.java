package dev.firn.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Every answer that the workloads got, with the checks that the IDs are unique and rising. */
public record CollectedAnswers(List<Answer> answers) {
    public long count() {
        return answers.stream().mapToLong(answer -> answer.ids().count()).sum();
    }

    public long pods() {
        return answers.stream()
                .map(Answer::label)
                .filter(Answer.Label::isSuccess)
                .map(Answer.Label::podUid)
                .distinct()
                .count();
    }

    public Stream<Answer> answers(String name) {
        return answers.stream().filter(answer -> answer.label().name().equals(name));
    }

    public LongStream ids(String name) {
        return answers(name).flatMapToLong(Answer::ids);
    }

    public List<Answer> failures() {
        return answers.stream().filter(answer -> !answer.label().isSuccess()).toList();
    }

    /** Counts the IDs that had already been drawn under the same name. */
    public long duplicates() {
        return answers.stream()
                .map(answer -> answer.label().name())
                .distinct()
                .mapToLong(name -> notRising(ids(name).sorted()))
                .sum();
    }

    /** Counts the IDs that were not positive, or not above their stream's previous ID. */
    public long outOfOrder() {
        return answers.stream()
                .sorted(Comparator.comparing(answer -> answer.label().round()))
                .collect(Collectors.groupingBy(answer -> List.of(
                        answer.label().podUid(),
                        answer.label().stream(),
                        answer.label().name())))
                .values()
                .stream()
                .mapToLong(stream -> notRising(
                        LongStream.concat(LongStream.of(0), stream.stream().flatMapToLong(Answer::ids))))
                .sum();
    }

    public String summary() {
        return "%d IDs from %d pods, %d duplicates".formatted(count(), pods(), duplicates());
    }

    public void assertUniqueAndRising() {
        System.out.println(summary());
        assertThat(count()).as("IDs").isPositive();
        assertThat(duplicates()).as("duplicates").isZero();
        assertThat(outOfOrder()).as("IDs that did not rise").isZero();
    }

    private static long notRising(LongStream stream) {
        long[] ids = stream.toArray();
        return IntStream.range(1, ids.length).filter(i -> ids[i] <= ids[i - 1]).count();
    }
}
