package dev.firn.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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
