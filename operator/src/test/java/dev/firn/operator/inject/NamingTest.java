package dev.firn.operator.inject;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.model.ResourceKey;
import dev.firn.operator.kubernetes.Mirror;
import dev.firn.operator.kubernetes.MirrorTest;
import org.junit.jupiter.api.Test;

class NamingTest {
    private final Mirror mirror = new Mirror();
    private final Naming naming = new Naming(mirror, "shop");

    @Test
    void aListedResourceBringsItsAliasesAndAnAliasMayBeListed() throws Injection.DeniedException {
        MirrorTest.serve(mirror, new ResourceKey("shop", "orders"), "order_id");
        MirrorTest.serve(mirror, new ResourceKey("billing", "payments"), "Pay.Id");
        assertThat(naming.bindings("orders, later, *").format())
                .isEqualTo("orders=shop/orders,later=shop/later,order_id=shop/orders,*");
        assertThat(naming.bindings("order_id, billing/Pay.Id").format())
                .isEqualTo("order_id=shop/orders,Pay.Id=billing/payments");
    }

    @Test
    void anAliasInAnyScriptReachesTheSidecarEscaped() throws Injection.DeniedException {
        MirrorTest.serve(mirror, new ResourceKey("shop", "orders"), "订单", "$(HOME), b");
        assertThat(naming.bindings("订单").format())
                .isEqualTo("%E8%AE%A2%E5%8D%95=shop/orders,%24%28HOME%29%2C%20b=shop/orders");
        assertThat(naming.bindings("$(HOME)%2C%20b").byName()).containsOnlyKeys("订单", "$(HOME), b");
    }

    @Test
    void aPoolWithAFloorBringsItsAliasesToo() throws Injection.DeniedException {
        ResourceKey orders = new ResourceKey("shop", "orders");
        MirrorTest.serve(mirror, orders, "order_id");
        MirrorTest.raiseFloor(mirror, orders, 5);
        assertThat(naming.bindings("orders").format()).isEqualTo("orders=shop/orders,order_id=shop/orders");
    }

    @Test
    void anUnconfirmedPoolMayBeListedByItsNameButNotYetByAnAlias() throws Injection.DeniedException {
        ResourceKey orders = new ResourceKey("shop", "orders");
        MirrorTest.serve(mirror, orders, "order_id", "purchases");
        MirrorTest.unconfirm(mirror, orders);
        assertThat(naming.bindings("orders").format()).isEqualTo("orders=shop/orders");
        assertThatThrownBy(() -> naming.bindings("order_id")).hasMessageContaining("firn start orders -n shop");
        assertThatThrownBy(() -> naming.bindings("purchases")).hasMessageContaining("firn start orders -n shop");
    }

    @Test
    void anUnknownAliasIsDenied() {
        assertThatThrownBy(() -> naming.bindings("order_id"))
                .hasMessageContaining("\"order_id\" is no alias in namespace shop");
    }
}
