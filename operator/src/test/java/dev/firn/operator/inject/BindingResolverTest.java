package dev.firn.operator.inject;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.model.ResourceKey;
import dev.firn.operator.cache.ClusterCache;
import dev.firn.operator.cache.ClusterCacheTest;
import org.junit.jupiter.api.Test;

class BindingResolverTest {
    private final ClusterCache cache = new ClusterCache();
    private final BindingResolver resolver = new BindingResolver(cache, "shop");

    @Test
    void aListedResourceBringsItsAliasesAndAnAliasMayBeListed() throws DeniedException {
        ClusterCacheTest.serve(cache, new ResourceKey("shop", "orders"), "order_id");
        ClusterCacheTest.serve(cache, new ResourceKey("billing", "payments"), "Pay.Id");
        assertThat(resolver.bindings("orders, later, *").format())
                .isEqualTo("orders=shop/orders,later=shop/later,order_id=shop/orders,*");
        assertThat(resolver.bindings("order_id, billing/Pay.Id").format())
                .isEqualTo("order_id=shop/orders,Pay.Id=billing/payments");
    }

    @Test
    void anAliasInAnyScriptReachesTheSidecarEscaped() throws DeniedException {
        ClusterCacheTest.serve(cache, new ResourceKey("shop", "orders"), "订单", "$(HOME), b");
        assertThat(resolver.bindings("订单").format())
                .isEqualTo("%E8%AE%A2%E5%8D%95=shop/orders,%24%28HOME%29%2C%20b=shop/orders");
        assertThat(resolver.bindings("$(HOME)%2C%20b").byName()).containsOnlyKeys("订单", "$(HOME), b");
    }

    @Test
    void aPoolWithAFloorBringsItsAliasesToo() throws DeniedException {
        ResourceKey orders = new ResourceKey("shop", "orders");
        ClusterCacheTest.serve(cache, orders, "order_id");
        ClusterCacheTest.raiseFloor(cache, orders, 5);
        assertThat(resolver.bindings("orders").format()).isEqualTo("orders=shop/orders,order_id=shop/orders");
    }

    @Test
    void anUnconfirmedPoolMayBeListedByItsNameButNotYetByAnAlias() throws DeniedException {
        ResourceKey orders = new ResourceKey("shop", "orders");
        ClusterCacheTest.serve(cache, orders, "order_id", "purchases");
        ClusterCacheTest.unconfirm(cache, orders);
        assertThat(resolver.bindings("orders").format()).isEqualTo("orders=shop/orders");
        assertThatThrownBy(() -> resolver.bindings("order_id")).hasMessageContaining("firn start orders -n shop");
        assertThatThrownBy(() -> resolver.bindings("purchases")).hasMessageContaining("firn start orders -n shop");
    }

    @Test
    void anUnknownAliasIsDenied() {
        assertThatThrownBy(() -> resolver.bindings("order_id"))
                .hasMessageContaining("\"order_id\" is no alias in namespace shop");
    }
}
