package outside;

import org.springframework.data.repository.CrudRepository;

public interface Purchases extends CrudRepository<Purchase, Long> {
    /** To generate this query's code, Spring Data builds a factory that has no connections. */
    long countByIdGreaterThan(long id);
}
