package outside;

import java.util.Map;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Mapper;
import org.apache.ibatis.annotations.Options;

@Mapper
interface Purchases {
    @Insert("insert into purchase (item) values (#{item})")
    @Options(useGeneratedKeys = true, keyProperty = "id")
    void insert(Map<String, Object> purchase);
}
