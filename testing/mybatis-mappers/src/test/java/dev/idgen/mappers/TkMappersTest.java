package dev.idgen.mappers;

import static dev.idgen.mappers.Insert.labelled;

import dev.idgen.testing.FullTier;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.util.List;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSession;
import tk.mybatis.mapper.annotation.KeySql;
import tk.mybatis.mapper.common.Mapper;
import tk.mybatis.mapper.common.MySqlMapper;
import tk.mybatis.mapper.mapperhelper.MapperHelper;

/** tk.mybatis, which builds its statements at start-up from the entities' annotations. */
@FullTier
class TkMappersTest extends UneditedMappersContract {
    public static class Customer {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;

        String label;
    }

    public static class Purchase {
        @Id
        @KeySql(useGeneratedKeys = true)
        Integer purchaseId;

        String label;
    }

    public static class Visit {
        @Id
        Long id;

        String label;
    }

    public static class Tag {
        @Id
        Long customerId;

        @Id
        String label;
    }

    public interface Customers extends Mapper<Customer>, MySqlMapper<Customer> {}

    public interface Purchases extends Mapper<Purchase> {}

    public interface Visits extends Mapper<Visit> {}

    public interface Tags extends Mapper<Tag> {}

    @Override
    void addMappers(Configuration configuration) {
        List.of(Customers.class, Purchases.class, Visits.class, Tags.class).forEach(configuration::addMapper);
        new MapperHelper().processConfiguration(configuration);
    }

    @Override
    List<Insert<?>> inserts() {
        var customers = new Insert.Of<>(
                Customers.class, "customer", labelled(Customer::new, (row, label) -> row.label = label), row -> row.id);
        var purchases = new Insert.Of<>(
                Purchases.class,
                "purchase",
                labelled(Purchase::new, (row, label) -> row.label = label),
                row -> row.purchaseId);
        var visits =
                new Insert.Of<>(Visits.class, "visit", labelled(Visit::new, (row, label) -> row.label = label), null);
        return List.of(
                customers.single("insert", Customers::insert),
                customers.single("insertSelective", Customers::insertSelective),
                customers.single("insertUseGeneratedKeys", Customers::insertUseGeneratedKeys),
                customers.multiple("insertList", Customers::insertList),
                purchases.single("insert", Purchases::insert),
                purchases.single("insertSelective", Purchases::insertSelective),
                visits.single("insert", Visits::insert),
                visits.single("insertSelective", Visits::insertSelective));
    }

    @Override
    void insertTag(SqlSession session, long customerId, String label) {
        Tag tag = new Tag();
        tag.customerId = customerId;
        tag.label = label;
        session.getMapper(Tags.class).insert(tag);
    }

    @Override
    List<?> selectCustomers(SqlSession session) {
        return session.getMapper(Customers.class).selectAll();
    }
}
