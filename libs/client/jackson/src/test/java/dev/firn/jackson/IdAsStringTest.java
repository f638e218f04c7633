package dev.firn.jackson;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.json.JsonMapper;

class IdAsStringTest {
    private static final long ID = (1L << 53) + 1;

    enum Jackson {
        TWO,
        THREE;

        String write(Object value) throws IOException {
            return (this == TWO
                            ? new ObjectMapper().writeValueAsString(value)
                            : new JsonMapper().writeValueAsString(value))
                    .replace(Long.toString(ID), "ID")
                    .replace('"', '\'');
        }
    }

    @SuppressWarnings("ArrayRecordComponent")
    record Shapes(
            @IdAsString long a,
            @IdAsString Long b,
            @IdAsString long[] c,
            @IdAsString Long[] d,
            @IdAsString List<List<Long>> e,
            @IdAsString Map<Long, Long> f,
            @IdAsString Optional<Long> g,
            @IdAsString OptionalLong h,
            long i) {}

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    record Sparse(
            @IdAsString List<Long> none,
            @IdAsString OptionalLong absent,
            @IdAsString Long id) {}

    record Mistake(@IdAsString double price) {}

    @ParameterizedTest
    @EnumSource
    void onlyMarkedValuesBecomeStringsInEveryShape(Jackson jackson) throws IOException {
        Shapes shapes = new Shapes(
                ID,
                null,
                new long[] {ID},
                new Long[] {ID, null},
                List.of(List.of(ID)),
                Map.of(1L, ID),
                Optional.of(ID),
                OptionalLong.empty(),
                ID);

        assertThat(jackson.write(shapes))
                .isEqualTo(
                        "{'a':'ID','b':null,'c':['ID'],'d':['ID',null],'e':[['ID']],'f':{'1':'ID'},'g':'ID','h':null,'i':ID}");
    }

    @ParameterizedTest
    @EnumSource
    void emptyValuesCanBeLeftOut(Jackson jackson) throws IOException {
        assertThat(jackson.write(new Sparse(List.of(), OptionalLong.empty(), ID)))
                .isEqualTo("{'id':'ID'}");
    }

    @ParameterizedTest
    @EnumSource
    void anotherTypeIsRefusedByName(Jackson jackson) {
        assertThatThrownBy(() -> jackson.write(new Mistake(1)))
                .hasMessageContainingAll("@IdAsString", "Double", "price");
    }
}
