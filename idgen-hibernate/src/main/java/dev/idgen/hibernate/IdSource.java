package dev.idgen.hibernate;

import dev.idgen.IdFormat;
import java.util.List;
import java.util.Map;
import org.hibernate.engine.spi.SharedSessionContractImplementor;

/** Gives the ids of one entity hierarchy in one factory. */
interface IdSource {
    /** The counter's name; a format's date stays a pattern. */
    String key();

    List<SegmentIds.Table> tables();

    Map<String, IdFormat> formats();

    Object next(SharedSessionContractImplementor session);

    Object keepOrNext(SharedSessionContractImplementor session, Object preset);
}
