package dev.firn.hibernate;

import dev.firn.model.protocol.Shards;
import jakarta.persistence.EntityManagerFactory;
import org.hibernate.MappingException;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.metamodel.mapping.EntityAssociationMapping;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;

/** The property of an entity that {@link FirnId#shardBy} names. */
record ShardProperty(String path) {
    /** Checks the name at boot, where Hibernate says which entity it is for. */
    static ShardProperty of(String path, @Nullable PersistentClass entity) {
        if (entity != null) {
            try {
                entity.getRecursiveProperty(path);
            } catch (MappingException unknown) {
                throw new MappingException(
                        "@FirnId has shardBy = \"%s\", but %s has no such property. Name a mapped property."
                                .formatted(path, entity.getEntityName()),
                        unknown);
            }
        }
        return new ShardProperty(path);
    }

    long read(SharedSessionContractImplementor session, Object entity) {
        EntityPersister persister = session.getEntityPersister(null, entity);
        Object value = path.equals(persister.getIdentifierPropertyName())
                ? persister.getIdentifier(entity, session)
                : persister.getPropertyValue(entity, path);
        if (value != null && persister.findByPath(path) instanceof EntityAssociationMapping) {
            // Reading the key this way does not load a lazy association.
            EntityManagerFactory factory = session.getFactory();
            value = factory.getPersistenceUnitUtil().getIdentifier(value);
        }
        return Shards.of(persister.getEntityName() + "." + path, value);
    }
}
