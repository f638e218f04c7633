package dev.firn.sidecar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.jedis.JedisClientConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.support.atomic.RedisAtomicLong;

class SpringDataRedisIT extends EmbeddedSidecarFixture {
    enum Driver {
        LETTUCE,
        JEDIS
    }

    @ParameterizedTest
    @EnumSource
    void aRedisAtomicLongDrawsAndNothingItDoesMovesTheCounter(Driver driver) {
        RedisConnectionFactory factory = connect(driver);
        RedisAtomicLong counter = new RedisAtomicLong("订单", factory);
        assertThat(counter.incrementAndGet()).isEqualTo(1);
        assertThat(new RedisAtomicLong("订单", factory).incrementAndGet()).isEqualTo(2);

        for (ThrowingCallable change : List.<ThrowingCallable>of(
                () -> new RedisAtomicLong("订单", factory, 0),
                () -> counter.set(0),
                () -> counter.getAndSet(0),
                () -> counter.expire(Duration.ofDays(1)),
                () -> counter.rename("other"))) {
            assertThatThrownBy(change).hasStackTraceContaining("could repeat IDs");
        }
        assertThatThrownBy(counter::decrementAndGet).hasStackTraceContaining("takes only 1");
        assertThatThrownBy(() -> counter.addAndGet(10)).hasStackTraceContaining("takes only 1");
        assertThatThrownBy(counter::get).hasStackTraceContaining("Use INCR name, or incrementAndGet()");
        assertThatThrownBy(() -> counter.compareAndSet(2, 0)).hasStackTraceContaining("BadRequest");
        assertThatThrownBy(() -> new RedisAtomicLong("other", factory)).hasStackTraceContaining("UnknownName");

        assertThat(counter.incrementAndGet()).isEqualTo(3);
    }

    @Test
    void aTemplateDrawsIfItsKeysAreTextAndIsToldSoIfNot() {
        RedisConnectionFactory factory = connect(Driver.LETTUCE);
        RedisTemplate<String, Long> byDefault = new RedisTemplate<>();
        byDefault.setConnectionFactory(factory);
        byDefault.afterPropertiesSet();
        for (ThrowingCallable use : List.<ThrowingCallable>of(
                () -> byDefault.opsForValue().increment("订单"), () -> new RedisAtomicLong("订单", byDefault))) {
            assertThatThrownBy(use)
                    .rootCause()
                    .hasMessageContainingAll("serialized Java object", "StringRedisTemplate");
        }

        StringRedisTemplate strings = new StringRedisTemplate(factory);
        assertThat(strings.hasKey("订单")).isTrue();
        assertThat(strings.opsForValue().setIfAbsent("订单", "0")).isFalse();
        assertThat(strings.opsForValue().increment("订单")).isEqualTo(1);
    }

    private RedisConnectionFactory connect(Driver driver) {
        startWithIds("订单=tickets");
        RedisStandaloneConfiguration address = new RedisStandaloneConfiguration("127.0.0.1", port + 2);
        if (driver == Driver.LETTUCE) {
            LettuceConnectionFactory lettuce = new LettuceConnectionFactory(address);
            lettuce.start();
            opened.push(lettuce::destroy);
            return lettuce;
        }
        Duration timeout = Duration.ofSeconds(30);
        JedisConnectionFactory jedis = new JedisConnectionFactory(
                address,
                JedisClientConfiguration.builder()
                        .connectTimeout(timeout)
                        .readTimeout(timeout)
                        .build());
        jedis.start();
        opened.push(jedis::destroy);
        return jedis;
    }
}
