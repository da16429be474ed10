package dev.idgen.hibernate;

import java.util.List;
import org.hibernate.engine.spi.SharedSessionContractImplementor;

/** Gives the ids of one entity hierarchy in one factory. */
interface IdSource {
    List<SegmentIds.Table> tables();

    Object next(SharedSessionContractImplementor session);

    Object keepOrNext(SharedSessionContractImplementor session, Object preset);
}
