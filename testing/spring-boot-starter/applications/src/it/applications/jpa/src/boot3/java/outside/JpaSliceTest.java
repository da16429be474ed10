package outside;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.IdAllocator;
import jakarta.persistence.EntityManager;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.orm.jpa.DataJpaTest;
import org.springframework.util.ClassUtils;

@DataJpaTest(properties = "idgen.keys.purchase.start-above=40")
class JpaSliceTest {
    @Test
    void entitiesDrawFromTheAllocator(@Autowired EntityManager entities, @Autowired IdAllocator ids) {
        Purchase purchase = new Purchase();
        entities.persist(purchase);
        entities.flush();
        assertThat(purchase.id).isEqualTo(41);
        assertThat(ids.sequence("purchase").next()).isEqualTo(42);
        assertThat(ClassUtils.isPresent("org.apache.ibatis.session.SqlSession", null))
                .isFalse();
    }
}
