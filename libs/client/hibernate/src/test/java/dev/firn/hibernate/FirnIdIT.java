package dev.firn.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.client.Firn;
import dev.firn.client.testing.FirnDev;
import dev.firn.client.testing.Postgres;
import jakarta.persistence.Column;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MappedSuperclass;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.AvailableSettings;
import org.hibernate.cfg.Configuration;
import org.hibernate.exception.ConstraintViolationException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** It runs on Hibernate 7 here, and on 6 among the tests for Spring Boot 3. */
class FirnIdIT {
    @Entity(name = "purchase")
    static class Purchase {
        @Id
        @FirnId("orders")
        Long id;

        String item;
    }

    @Entity(name = "ticket")
    static class Ticket {
        @Id
        @FirnId("tickets")
        long id;
    }

    @Entity(name = "voucher")
    static class Voucher {
        @Id
        @FirnId("orders")
        String id;
    }

    @Entity(name = "misspelt")
    static class Misspelt {
        @Id
        @FirnId("odrers")
        Long id;
    }

    @Entity(name = "seat")
    static class Seat {
        @Id
        @FirnId("seats")
        Long id;
    }

    @Entity(name = "raw_seat")
    static class RawSeat {
        @Id
        @FirnId(value = "seats", rawIds = true)
        Long id;
    }

    @Entity(name = "narrow")
    static class Narrow {
        @Id
        @FirnId("tickets")
        short id;
    }

    @Entity(name = "public_number")
    static class PublicNumber {
        @Id
        @FirnId(value = "seats", publicForm = true)
        Long id;
    }

    @Entity(name = "legacy")
    static class Legacy {
        @Id
        @FirnId("last-ints")
        int id;
    }

    @Entity(name = "overflowing")
    static class Overflowing {
        @Id
        @FirnId("orders")
        Integer id;
    }

    @Embeddable
    static class Shipment {
        @FirnId("orders")
        Long tracking;

        String carrier = "post";
    }

    @Entity(name = "invoice")
    static class Invoice {
        @Id
        String id;

        @FirnId("orders")
        @Column(nullable = false)
        Long number;

        @FirnId("orders")
        long serial;

        @FirnId(value = "codes", publicForm = true)
        String code;

        Shipment shipment = new Shipment();

        String note;
    }

    @Entity(name = "receipt")
    static class Receipt {
        @Id
        @FirnId(value = "receipts", publicForm = true)
        String id;
    }

    @MappedSuperclass
    static class Keyed<K> {
        @Id
        @FirnId("orders")
        K id;
    }

    @Entity(name = "refund")
    static class Refund extends Keyed<Long> {}

    @Entity(name = "review")
    static class Review {
        @Id
        @FirnId(value = "sharded", shardBy = "userId")
        Long id;

        Long userId;

        @FirnId(value = "sharded", shardBy = "id", publicForm = true)
        String code;

        @FirnId(value = "sharded", shardBy = "purchase")
        Long byPurchase;

        @FirnId(value = "sharded", shardBy = "shipment.tracking")
        Long byTracking;

        @ManyToOne(fetch = FetchType.LAZY)
        Purchase purchase;

        Shipment shipment = new Shipment();
    }

    @Entity(name = "shardless")
    static class Shardless {
        @Id
        @FirnId(value = "sharded", shardBy = "userid")
        Long id;

        Long userId;
    }

    record LineKey(Long id, int tenant) implements Serializable {}

    @Entity(name = "line")
    @IdClass(LineKey.class)
    static class Line {
        @Id
        @FirnId("orders")
        Long id;

        @Id
        int tenant;
    }

    @AutoClose
    private static FirnDev dev;

    @AutoClose
    private static Postgres postgres;

    @AutoClose
    private static Firn firn;

    @AutoClose
    private static SessionFactory sessions;

    @BeforeAll
    static void start() throws Exception {
        dev = new FirnDev();
        postgres = new Postgres();
        firn = Firn.builder().socket(dev.socket()).connect();
        sessions = boot(
                firn,
                Purchase.class,
                Ticket.class,
                Voucher.class,
                Misspelt.class,
                Seat.class,
                RawSeat.class,
                Legacy.class,
                Overflowing.class,
                Invoice.class,
                Refund.class,
                Review.class,
                Receipt.class,
                Line.class);
    }

    @Test
    void eachEntityDrawsFromItsOwnNameInItsOwnType() throws Exception {
        Instant before = Instant.now();
        Purchase purchase = new Purchase();
        Voucher voucher = new Voucher();

        sessions.inTransaction(session ->
                List.of(purchase, new Ticket(), new Ticket(), voucher).forEach(session::persist));
        sessions.inStatelessTransaction(session -> session.insert(new Ticket()));

        assertThat(FirnDev.timeOf(purchase.id))
                .isBetween(before.minusSeconds(1), Instant.now().plusSeconds(1));
        assertThat(postgres.longs("SELECT id FROM purchase")).contains(purchase.id);
        assertThat(postgres.longs("SELECT id FROM ticket ORDER BY id")).containsExactly(1L, 2L, 3L);
        assertThat(postgres.longs("SELECT id::bigint FROM voucher"))
                .singleElement()
                .matches(id -> id > purchase.id);
    }

    @Test
    void aDatedNumberIsAKeyInItsPublicForm() {
        Receipt receipt = new Receipt();

        sessions.inTransaction(session -> session.persist(receipt));

        assertThat(receipt.id).matches("R/20\\d\\d/000001\\d");
        assertThat(firn.decode("receipts", receipt.id)).hasToString(receipt.id.substring(2, 6) + "000001");
        Receipt stored = sessions.fromTransaction(session -> session.find(Receipt.class, receipt.id));
        assertThat(stored).isNotNull();
    }

    @Test
    void idThatWasDrawnEarlierIsKeptAndStoredOnce() throws Exception {
        long id = firn.ids("orders").nextLong();

        sessions.inTransaction(session -> session.persist(purchase(id, "kept")));

        assertThatThrownBy(() -> sessions.inTransaction(session -> session.persist(purchase(id, "kept"))))
                .isInstanceOf(ConstraintViolationException.class);
        assertThat(postgres.longs("SELECT id FROM purchase WHERE item = 'kept'"))
                .containsExactly(id);
    }

    @Test
    void mergeDrawsOnlyForNewEntity() throws Exception {
        long id = sessions.fromTransaction(session -> session.merge(purchase(null, "draft"))).id;

        sessions.inTransaction(session -> session.merge(purchase(id, "edited")));

        assertThat(postgres.longs("SELECT id FROM purchase WHERE item = 'edited'"))
                .containsExactly(id);
        assertThat(postgres.longs("SELECT id FROM purchase WHERE item = 'draft'"))
                .isEmpty();
    }

    @Test
    void refusalRollsTheTransactionBack() throws Exception {
        assertThatThrownBy(() -> sessions.inTransaction(session ->
                        Stream.of(purchase(null, "lost"), new Misspelt()).forEach(session::persist)))
                .hasMessageContainingAll("UnknownName", "odrers");

        assertThat(postgres.longs("SELECT id FROM purchase WHERE item = 'lost'"))
                .isEmpty();
    }

    @Test
    void scrambledResourceFillsOnlyFieldThatAsksForRawIds() throws Exception {
        sessions.inTransaction(session -> session.persist(new RawSeat()));

        assertThatThrownBy(() -> sessions.inTransaction(session -> session.persist(new Seat())))
                .hasMessageContainingAll("spec.encoding.scramble", "rawIds");
        assertThat(postgres.longs("SELECT id FROM raw_seat")).containsExactly(1L);
        assertThat(postgres.longs("SELECT id FROM seat")).isEmpty();
    }

    @Test
    void fieldsThatAreNotTheKeyAreFilledOnce() throws Exception {
        Invoice invoice = invoice("filled");

        sessions.inTransaction(session -> session.persist(invoice));
        sessions.inTransaction(session -> session.find(Invoice.class, "filled").note = "edited");
        sessions.inStatelessTransaction(session -> session.insert(invoice("stateless")));

        assertThat(List.of(invoice.number, invoice.serial, invoice.shipment.tracking, 0L))
                .doesNotHaveDuplicates();
        assertThat(invoice.code).matches("c_[0-9A-Z]{13}");
        assertThat(postgres.longs(
                        "SELECT unnest(ARRAY[number, serial, tracking]) FROM invoice WHERE note = 'edited' AND code = '%s'"
                                .formatted(invoice.code)))
                .containsExactly(invoice.number, invoice.serial, invoice.shipment.tracking);
        assertThat(postgres.longs("SELECT serial FROM invoice WHERE id = 'stateless'"))
                .singleElement()
                .matches(serial -> serial > invoice.serial);
    }

    @Test
    void fieldThatIsNotTheKeyKeepsWhatTheApplicationSets() throws Exception {
        Invoice invoice = invoice("set");
        invoice.number = 42L;
        invoice.shipment.tracking = 43L;

        sessions.inTransaction(session -> session.persist(invoice));
        sessions.inTransaction(session -> session.find(Invoice.class, "set").serial = 44);

        assertThat(postgres.longs("SELECT unnest(ARRAY[number, tracking, serial]) FROM invoice WHERE id = 'set'"))
                .containsExactly(42L, 43L, 44L);
    }

    @Test
    void inheritedAndCompositeKeysAreFilled() throws Exception {
        sessions.inTransaction(session -> List.of(new Refund(), new Line()).forEach(session::persist));

        assertThat(postgres.longs("SELECT id FROM refund UNION SELECT id FROM line"))
                .hasSize(2)
                .allMatch(id -> id > 0);
    }

    @Test
    void intKeysAreFilledUpToThePoolsMaxAndNeverOverflow() throws Exception {
        sessions.inTransaction(session -> List.of(new Legacy(), new Legacy()).forEach(session::persist));

        assertThatThrownBy(() -> sessions.inTransaction(session -> session.persist(new Legacy())))
                .hasMessageContaining("PoolSpent");
        assertThatThrownBy(() -> sessions.inTransaction(session -> session.persist(new Overflowing())))
                .hasMessageContainingAll("TooWideForInt", "orders", "Use Long");
        assertThat(postgres.longs("SELECT id FROM legacy UNION SELECT id FROM overflowing ORDER BY id"))
                .containsExactly(2_147_483_646L, 2_147_483_647L);
    }

    @Test
    void idsAreInTheShardOfAPropertyTheKeyOrAnAssociation() {
        sessions.inTransaction(session -> session.persist(purchase(6_409L, "reviewed")));
        Review review = new Review();
        review.userId = 6_405L;
        review.shipment.tracking = 6_411L;
        sessions.inTransaction(session -> {
            review.purchase = session.getReference(Purchase.class, 6_409L);
            session.persist(review);
        });

        assertThat(Stream.of(review.id, Long.valueOf(review.code), review.byPurchase, review.byTracking)
                        .map(id -> id % 64))
                .containsExactly(5L, 5L, 9L, 11L);
        assertThatThrownBy(() -> sessions.inTransaction(session -> session.persist(new Review())))
                .hasMessageContaining("Review.userId gives the shard, and is null");
    }

    @Test
    void mistakesStopTheBoot() {
        assertThatThrownBy(() -> boot(firn, Shardless.class)).hasMessageContainingAll("shardBy", "userid", "Shardless");
        assertThatThrownBy(() -> boot(firn, PublicNumber.class))
                .hasMessageContainingAll("PublicNumber.id", "use String");
        assertThatThrownBy(() -> boot(firn, Narrow.class)).hasMessageContainingAll("Narrow.id", "Use Long");
        assertThatThrownBy(() -> boot(dev.url(), Ticket.class)).hasMessageContaining("firn.client is a String");
    }

    private static Invoice invoice(String id) {
        Invoice invoice = new Invoice();
        invoice.id = id;
        return invoice;
    }

    private static Purchase purchase(Long id, String item) {
        Purchase purchase = new Purchase();
        purchase.id = id;
        purchase.item = item;
        return purchase;
    }

    private static SessionFactory boot(Object client, Class<?>... entities) {
        Configuration configuration = new Configuration();
        List.of(entities).forEach(configuration::addAnnotatedClass);
        configuration.getProperties().put(FirnIdGenerator.CLIENT_SETTING, client);
        configuration.getProperties().put(AvailableSettings.JAKARTA_NON_JTA_DATASOURCE, postgres.dataSource());
        return configuration
                .setProperty(AvailableSettings.HBM2DDL_AUTO, "create-only")
                .buildSessionFactory();
    }
}
