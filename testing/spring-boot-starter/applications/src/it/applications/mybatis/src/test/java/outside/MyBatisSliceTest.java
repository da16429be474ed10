package outside;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.IdAllocator;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.mybatis.spring.boot.test.autoconfigure.MybatisTest;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.util.ClassUtils;

@MybatisTest(properties = "idgen.keys.purchase.start-above=40")
class MyBatisSliceTest {
    @Test
    void mappersDrawFromTheAllocator(@Autowired Purchases purchases, @Autowired IdAllocator ids) {
        Map<String, Object> purchase = new HashMap<>(Map.of("item", "tea"));
        purchases.insert(purchase);
        assertThat(purchase).containsEntry("id", 41L);
        assertThat(ids.sequence("purchase").next()).isEqualTo(42);
        assertThat(ClassUtils.isPresent("jakarta.persistence.Entity", null)).isFalse();
    }
}
