package dev.firn.mybatisplus;

import com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator;
import com.baomidou.mybatisplus.core.metadata.TableInfo;
import com.baomidou.mybatisplus.core.metadata.TableInfoHelper;
import dev.firn.client.Ids;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Fills keys of {@code IdType.ASSIGN_ID}, which is the default. A key that is already set is kept. */
public final class FirnIdentifierGenerator implements IdentifierGenerator {
    private static final Set<Class<?>> KEY_TYPES = Set.of(Long.class, long.class, String.class);

    private final Ids defaultIds;
    private final Map<Class<?>, Ids> idsByEntity;

    /** Every entity draws from the same IDs. */
    public FirnIdentifierGenerator(Ids ids) {
        this(ids, Map.of());
    }

    /** Entities that the map lacks draw from {@code defaultIds}. */
    public FirnIdentifierGenerator(Ids defaultIds, Map<Class<?>, Ids> idsByEntity) {
        this.defaultIds = defaultIds;
        this.idsByEntity = Map.copyOf(idsByEntity);
    }

    /** Zero is a primitive that was never set, since IDs are positive. */
    @Override
    public boolean assignId(@Nullable Object current) {
        return IdentifierGenerator.super.assignId(current) || (current instanceof Long id && id == 0);
    }

    /** {@code IdWorker.getId()} comes here too, with no entity. */
    @Override
    public Long nextId(@Nullable Object entity) {
        TableInfo table = entity == null ? null : TableInfoHelper.getTableInfo(entity.getClass());
        if (table == null || !table.havePK()) {
            return defaultIds.nextLong();
        }
        // MyBatis-Plus would cut the ID down to fit, and so repeat keys.
        if (!KEY_TYPES.contains(table.getKeyType())) {
            throw new IllegalArgumentException(
                    "The key %s.%s is of type %s. An ID takes 64 bits: use Long, long or String."
                            .formatted(
                                    table.getEntityType().getName(),
                                    table.getKeyProperty(),
                                    table.getKeyType().getSimpleName()));
        }
        return idsByEntity.getOrDefault(table.getEntityType(), defaultIds).nextLong();
    }
}
