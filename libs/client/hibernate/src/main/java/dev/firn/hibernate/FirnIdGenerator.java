package dev.firn.hibernate;

import static java.util.Objects.requireNonNull;

import dev.firn.client.Firn;
import dev.firn.client.Ids;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.EnumSet;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.hibernate.MappingException;
import org.hibernate.engine.config.spi.ConfigurationService;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.AnnotationBasedGenerator;
import org.hibernate.generator.BeforeExecutionGenerator;
import org.hibernate.generator.EventType;
import org.hibernate.generator.EventTypeSets;
import org.hibernate.generator.GeneratorCreationContext;
import org.jspecify.annotations.Nullable;

/**
 * Generates the values of a {@link FirnId} field. Hibernate creates one instance for each field. It uses only the API
 * that Hibernate 6 and 7 share.
 */
@SuppressWarnings("serial") // A session factory is serialized by name, without its generators.
public final class FirnIdGenerator implements BeforeExecutionGenerator, AnnotationBasedGenerator<FirnId> {
    /** The Hibernate setting that holds the {@link Firn} to draw from. Without it, {@link Firn#connect} is used. */
    public static final String CLIENT_SETTING = "firn.client";

    private @Nullable BiFunction<SharedSessionContractImplementor, Object, Object> draw;

    /** Sets the generator up. A constructor cannot do this, since Hibernate 6 and 7 look for different constructors. */
    @Override
    @SuppressWarnings("removal") // Hibernate 6 has only this overload.
    public void initialize(FirnId annotation, Member member, GeneratorCreationContext context) {
        Map<String, Object> settings = context.getServiceRegistry()
                .requireService(ConfigurationService.class)
                .getSettings();
        Firn firn = client(settings.get(CLIENT_SETTING));
        Ids ids = annotation.rawIds() ? firn.rawIds(annotation.value()) : firn.ids(annotation.value());
        Function<Ids, Object> next = drawFor(annotation, member, typeOf(member, context));
        if (annotation.shardBy().isEmpty()) {
            draw = (session, entity) -> next.apply(ids);
        } else {
            ShardProperty shard = ShardProperty.of(annotation.shardBy(), context.getPersistentClass());
            draw = (session, entity) -> next.apply(ids.forShard(shard.read(session, entity)));
        }
    }

    @Override
    public Object generate(
            SharedSessionContractImplementor session, Object entity, @Nullable Object current, EventType event) {
        // IDs are positive, so zero is a primitive field that was never set.
        if (current == null || (current instanceof Number number && number.longValue() == 0)) {
            return requireNonNull(draw).apply(session, entity);
        }
        return current;
    }

    @Override
    public boolean allowAssignedIdentifiers() {
        return true;
    }

    /** Without this, Hibernate 7 silently drops an application's later change to a field that is not the key. */
    @Override
    public boolean allowMutation() {
        return true;
    }

    @Override
    public EnumSet<EventType> getEventTypes() {
        return EventTypeSets.INSERT_ONLY;
    }

    private static Function<Ids, Object> drawFor(FirnId annotation, Member member, Class<?> type) {
        if (annotation.publicForm()) {
            if (type != String.class || annotation.rawIds()) {
                throw mappingError(member, type, "With publicForm, use String, and leave rawIds out.");
            }
            return Ids::nextString;
        } else if (type == Long.class) {
            return Ids::nextLong;
        } else if (type == Integer.class) {
            return Ids::nextInt;
        } else if (type == String.class) {
            return ids -> Long.toString(ids.nextLong());
        }
        throw mappingError(member, type, "Use Long, String or, for a pool whose max fits, Integer.");
    }

    /**
     * Returns the field's boxed type. For a superclass's type variable it asks the mapping, which alone knows the
     * actual type.
     */
    private static Class<?> typeOf(Member member, GeneratorCreationContext context) {
        return (member instanceof Field field ? field.getGenericType() : ((Method) member).getGenericReturnType())
                        instanceof Class<?> declared
                ? MethodType.methodType(declared).wrap().returnType()
                : context.getProperty().getType().getReturnedClass();
    }

    private static MappingException mappingError(Member member, Class<?> type, String remedy) {
        return new MappingException("@FirnId is on %s.%s, of type %s. %s"
                .formatted(member.getDeclaringClass().getName(), member.getName(), type.getSimpleName(), remedy));
    }

    private static Firn client(@Nullable Object setting) {
        if (setting == null) {
            return Firn.connect();
        }
        if (setting instanceof Firn firn) {
            return firn;
        }
        throw new MappingException("%s is a %s. Give a Firn object, or leave it out to use Firn.connect()."
                .formatted(CLIENT_SETTING, setting.getClass().getSimpleName()));
    }
}
