package dev.firn.spring.shop;

import dev.firn.client.Firn;
import dev.firn.hibernate.FirnId;
import dev.firn.jackson.IdAsString;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.Id;
import java.util.List;
import java.util.OptionalLong;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** An application with no configuration of its own for Firn. */
@SpringBootApplication(proxyBeanMethods = false)
@RestController
public class Shop {
    @Entity(name = "purchase")
    static class Purchase {
        @Id
        @FirnId("orders")
        Long id;

        @FirnId("tickets")
        Integer number;
    }

    public record Receipt(
            Long purchase, long ticket, @IdAsString int number) {}

    @SuppressWarnings("ArrayRecordComponent")
    public record Shapes(int small, List<Long> list, long[] array, OptionalLong some, OptionalLong none) {}

    private final Firn firn;
    private final EntityManager entities;

    Shop(Firn firn, EntityManager entities) {
        this.firn = firn;
        this.entities = entities;
    }

    @PostMapping("/purchases")
    @Transactional
    public Receipt buy() {
        Purchase purchase = new Purchase();
        entities.persist(purchase);
        entities.flush();
        return new Receipt(purchase.id, firn.ids("tickets").nextLong(), purchase.number);
    }

    @PostMapping("/echo")
    public Shapes echo(@RequestBody Shapes shapes) {
        return shapes;
    }
}
