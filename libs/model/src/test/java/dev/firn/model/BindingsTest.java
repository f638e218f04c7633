package dev.firn.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.model.testing.Tags;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BindingsTest {
    @Test
    void readsPlainRenamedAndForeignResources() {
        Bindings bindings = Bindings.parse(" orders,\n Pay.v2 = billing / payments  mail/outbox,orders", "shop");
        assertThat(bindings.format()).isEqualTo("orders=shop/orders,Pay.v2=billing/payments,outbox=mail/outbox");
        assertThat(Bindings.parse(bindings.format(), "elsewhere")).isEqualTo(bindings);
    }

    @Test
    void aNameIsWrittenAsItIsUnlessItHoldsASeparator() {
        ResourceKey orders = new ResourceKey("shop", "orders");
        Bindings bindings =
                Bindings.parse("订单, {shop}.a@1 a+b 100% a%20b%2c%3D%2F%25 %2A", "shop", (in, name) -> orders);
        assertThat(bindings.byName().keySet()).containsExactly("订单", "{shop}.a@1", "a+b", "100%", "a b,=/%", "*");
        assertThat(bindings.wildcard()).isFalse();
    }

    @Test
    void anyNameSurvivesAnEnvironmentVariable() {
        for (String name : Tags.random(2_000)) {
            Bindings bindings = new Bindings(Map.of(name, new ResourceKey("shop", "orders")), false);
            // Kubernetes would expand $(NAME), and Java reads the variable in the container's locale.
            assertThat(bindings.format()).matches("[-_.:%A-Za-z0-9]+=shop/orders");
            assertThat(Bindings.parse(bindings.format(), "elsewhere")).isEqualTo(bindings);
        }
    }

    @Test
    void aNameHasUpTo128CharactersAndNoControlsOrBrokenBytes() {
        assertThat(Tags.AWKWARD).allMatch(Bindings::isName);
        assertThat(List.of("", "a".repeat(129), "a\n", "a\u0085", "a\uD83D", PercentEscapes.decode("%B6%A9")))
                .noneMatch(Bindings::isName);
    }

    @Test
    void aStarAddsTheRestOfTheNamespace() {
        assertThat(Bindings.parse("*", "shop")).isEqualTo(new Bindings(Map.of(), true));
        assertThat(Bindings.parse(" *,\r\norders, ", "shop").format()).isEqualTo("orders=shop/orders,*");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ' , '              | it lists 0 names
            Orders             | "Orders" is not a valid name
            a.b                | "a.b" is not a valid name
            a/b/c              | "b/c" is not a valid name
            /orders            | "" is not a valid namespace
            =orders            | "" is not a valid name
            x=                 | "" is not a valid name
            orders, eu/orders  | names both shop/orders and eu/orders
            """)
    void saysWhatIsWrong(String text, String problem) {
        assertThatThrownBy(() -> Bindings.parse(text, "shop"))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(problem);
    }

    @Test
    void limitsTheNumberOfNames() {
        String text = IntStream.rangeClosed(0, Bindings.MAX_NAMES)
                .mapToObj(i -> "r" + i)
                .collect(Collectors.joining(","));
        assertThatThrownBy(() -> Bindings.parse(text, "shop")).hasMessageContaining("1025 names");
    }
}
