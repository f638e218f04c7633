package dev.firn.mybatisplus;

import com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator;
import com.baomidou.mybatisplus.core.metadata.TableInfo;
import com.baomidou.mybatisplus.core.metadata.TableInfoHelper;
import com.baomidou.mybatisplus.core.toolkit.ReflectionKit;
import dev.firn.client.Ids;
import dev.firn.model.protocol.Shards;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.ibatis.reflection.SystemMetaObject;
import org.jspecify.annotations.Nullable;

/**
 * Fills MyBatis-Plus keys of {@code IdType.ASSIGN_ID}, which is the default type. A key that is already set is kept.
 */
public final class FirnIdentifierGenerator implements IdentifierGenerator {
    private static final Set<Class<?>> WIDE_KEYS = Set.of(Long.class, long.class, String.class);
    private static final Set<Class<?>> INT_KEYS = Set.of(Integer.class, int.class);

    private static final ClassValue<List<String>> SHARD_FIELDS = new ClassValue<>() {
        @Override
        protected List<String> computeValue(Class<?> type) {
            return ReflectionKit.getFieldList(type).stream()
                    .filter(field -> field.isAnnotationPresent(FirnShard.class))
                    .map(Field::getName)
                    .toList();
        }
    };

    private final Ids defaultIds;
    private final Map<Class<?>, Ids> idsByEntity;

    /** Creates a generator that draws every entity's key from {@code ids}. */
    public FirnIdentifierGenerator(Ids ids) {
        this(ids, Map.of());
    }

    /**
     * Creates a generator that draws by entity class, and from {@code defaultIds} for a class that is not in the map.
     */
    public FirnIdentifierGenerator(Ids defaultIds, Map<Class<?>, Ids> idsByEntity) {
        this.defaultIds = defaultIds;
        this.idsByEntity = Map.copyOf(idsByEntity);
    }

    /** Also assigns a key that is zero. IDs are positive, so zero is a primitive field that was never set. */
    @Override
    public boolean assignId(@Nullable Object current) {
        return IdentifierGenerator.super.assignId(current) || (current instanceof Number id && id.longValue() == 0);
    }

    /** Draws the entity's key. {@code IdWorker.getId()} also calls this, with no entity. */
    @Override
    public Long nextId(@Nullable Object entity) {
        TableInfo table = entity == null ? null : TableInfoHelper.getTableInfo(entity.getClass());
        if (entity == null || table == null || !table.havePK()) {
            return defaultIds.nextLong();
        }
        Ids ids = inShardOf(entity, table.getEntityType(), idsByEntity.getOrDefault(table.getEntityType(), defaultIds));
        // MyBatis-Plus would truncate a wider ID to fit, and so repeat keys.
        if (INT_KEYS.contains(table.getKeyType())) {
            return (long) ids.nextInt();
        }
        if (!WIDE_KEYS.contains(table.getKeyType())) {
            throw new IllegalArgumentException(
                    "The key %s.%s is of type %s. Use Long, String or, for a pool whose max fits, Integer."
                            .formatted(
                                    table.getEntityType().getName(),
                                    table.getKeyProperty(),
                                    table.getKeyType().getSimpleName()));
        }
        return ids.nextLong();
    }

    private static Ids inShardOf(Object entity, Class<?> type, Ids ids) {
        List<String> fields = SHARD_FIELDS.get(type);
        if (fields.isEmpty()) {
            return ids;
        }
        if (fields.size() > 1) {
            throw new IllegalArgumentException(
                    "%s has @FirnShard on %s. Put it on one field.".formatted(type.getName(), fields));
        }
        String field = fields.get(0);
        return ids.forShard(Shards.of(
                type.getName() + "." + field, SystemMetaObject.forObject(entity).getValue(field)));
    }
}
