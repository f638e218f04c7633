package dev.firn.mybatisplus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.baomidou.mybatisplus.core.MybatisConfiguration;
import com.baomidou.mybatisplus.core.MybatisSqlSessionFactoryBuilder;
import com.baomidou.mybatisplus.core.mapper.BaseMapper;
import com.baomidou.mybatisplus.core.toolkit.GlobalConfigUtils;
import com.baomidou.mybatisplus.core.toolkit.IdWorker;
import dev.firn.client.Firn;
import dev.firn.client.testing.FirnDev;
import dev.firn.client.testing.Postgres;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class FirnIdentifierGeneratorIT {
    static class Purchase {
        Long id;
    }

    static class Ticket {
        long id;
    }

    static class Voucher {
        String id;
    }

    static class Narrow {
        Integer id;
    }

    static class Legacy {
        int id;
    }

    static class Review {
        Long id;

        @FirnShard
        Long userId;
    }

    interface Reviews extends BaseMapper<Review> {}

    interface Legacies extends BaseMapper<Legacy> {}

    interface Purchases extends BaseMapper<Purchase> {}

    interface Tickets extends BaseMapper<Ticket> {}

    interface Vouchers extends BaseMapper<Voucher> {}

    interface Narrows extends BaseMapper<Narrow> {}

    @AutoClose
    private static SqlSession session;

    @AutoClose
    private static Firn firn;

    @AutoClose
    private static Postgres postgres;

    @AutoClose
    private static FirnDev dev;

    @BeforeAll
    static void start() throws Exception {
        postgres = new Postgres();
        postgres.execute("""
                CREATE TABLE purchase (id bigint PRIMARY KEY);
                CREATE TABLE ticket (id bigint PRIMARY KEY);
                CREATE TABLE voucher (id text PRIMARY KEY);
                CREATE TABLE review (id bigint PRIMARY KEY, user_id bigint);
            CREATE TABLE legacy (id integer PRIMARY KEY);
                CREATE TABLE narrow (id integer PRIMARY KEY)""");
        dev = new FirnDev();
        firn = Firn.builder().socket(dev.socket()).connect();

        MybatisConfiguration configuration =
                new MybatisConfiguration(new Environment("test", new JdbcTransactionFactory(), postgres.dataSource()));
        GlobalConfigUtils.getGlobalConfig(configuration)
                .setIdentifierGenerator(new FirnIdentifierGenerator(
                        firn.ids("orders"),
                        Map.of(
                                Ticket.class,
                                firn.ids("tickets"),
                                Review.class,
                                firn.ids("sharded"),
                                Legacy.class,
                                firn.ids("last-ints"))));
        List.of(Purchases.class, Tickets.class, Vouchers.class, Narrows.class, Legacies.class, Reviews.class)
                .forEach(configuration::addMapper);
        session = new MybatisSqlSessionFactoryBuilder().build(configuration).openSession(true);
    }

    @Test
    void insertsAndIdWorkerDrawFromTheDefaultIds() throws Exception {
        Purchase purchase = new Purchase();
        Voucher voucher = new Voucher();
        long before = firn.ids("orders").nextLong();

        session.getMapper(Purchases.class).insert(purchase);
        session.getMapper(Vouchers.class).insert(voucher);

        assertThat(List.of(
                        before,
                        purchase.id,
                        Long.valueOf(voucher.id),
                        IdWorker.getId(),
                        firn.ids("orders").nextLong()))
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(postgres.longs("SELECT id FROM purchase UNION SELECT id::bigint FROM voucher"))
                .contains(purchase.id, Long.valueOf(voucher.id));
    }

    @Test
    void batchOfPrimitiveKeysDrawsFromItsEntitysIds() throws Exception {
        session.getMapper(Tickets.class)
                .insert(Stream.generate(Ticket::new).limit(100).toList());

        assertThat(postgres.longs("SELECT id FROM ticket ORDER BY id"))
                .isEqualTo(LongStream.rangeClosed(1, 100).boxed().toList());
    }

    @Test
    void keyIsInTheShardOfTheMarkedField() throws Exception {
        Review review = new Review();
        assertThatThrownBy(() -> session.getMapper(Reviews.class).insert(review))
                .hasMessageContaining("Review.userId gives the shard, and is null");
        review.userId = 6_405L;
        session.getMapper(Reviews.class).insert(review);

        assertThat(postgres.longs("SELECT id % 64 FROM review")).containsExactly(5L);
    }

    @Test
    void keyThatIsSetIsKept() throws Exception {
        Purchase purchase = new Purchase();
        purchase.id = 42L;

        session.getMapper(Purchases.class).insert(purchase);

        assertThat(postgres.longs("SELECT id FROM purchase")).contains(42L);
    }

    @Test
    void scrambledResourceFillsKeysOnlyFromRawIds() {
        assertThatThrownBy(() -> new FirnIdentifierGenerator(firn.ids("seats")).nextId(new Purchase()))
                .hasMessageContainingAll("spec.encoding.scramble", "rawIds");
        assertThat(new FirnIdentifierGenerator(firn.rawIds("seats")).nextId(new Purchase()))
                .isEqualTo(1);
    }

    @Test
    void intKeysAreFilledFromAPoolThatFits() throws Exception {
        session.getMapper(Legacies.class).insert(List.of(new Legacy(), new Legacy()));

        assertThat(postgres.longs("SELECT id FROM legacy ORDER BY id")).containsExactly(2_147_483_646L, 2_147_483_647L);
    }

    @Test
    void keyThatWouldCutTheIdIsRefused() throws Exception {
        assertThatThrownBy(() -> session.getMapper(Narrows.class).insert(new Narrow()))
                .hasMessageContainingAll("TooWideForInt", "orders", "Use Long");

        assertThat(postgres.longs("SELECT id FROM narrow")).isEmpty();
    }
}
