package dev.idgen.mappers;

import static dev.idgen.mappers.Insert.labelled;

import dev.idgen.testing.FullTier;
import generated.dynamic.Customer;
import generated.dynamic.CustomerMapper;
import generated.dynamic.Purchase;
import generated.dynamic.PurchaseMapper;
import generated.dynamic.Tag;
import generated.dynamic.TagMapper;
import generated.dynamic.Visit;
import generated.dynamic.VisitMapper;
import java.util.List;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSession;

/** MyBatis Generator's runtime {@code MyBatis3DynamicSql}. */
@FullTier
class DynamicSqlMappersTest extends UneditedMappersContract {
    @Override
    void addMappers(Configuration configuration) {
        configuration.addMappers("generated.dynamic");
    }

    @Override
    List<Insert<?>> inserts() {
        var customers = new Insert.Of<>(
                CustomerMapper.class, "customer", labelled(Customer::new, Customer::setLabel), Customer::getId);
        var purchases = new Insert.Of<>(
                PurchaseMapper.class, "purchase", labelled(Purchase::new, Purchase::setLabel), Purchase::getPurchaseId);
        var visits = new Insert.Of<>(VisitMapper.class, "visit", labelled(Visit::new, Visit::setLabel), null);
        return List.of(
                customers.single("insert", (mapper, row) -> mapper.insert(row)),
                customers.single("insertSelective", CustomerMapper::insertSelective),
                purchases.single("insert", (mapper, row) -> mapper.insert(row)),
                purchases.single("insertSelective", PurchaseMapper::insertSelective),
                purchases.multiple("insertMultiple", (mapper, rows) -> mapper.insertMultiple(rows)),
                visits.multiple("insertMultiple", (mapper, rows) -> mapper.insertMultiple(rows)),
                visits.single("insert", (mapper, row) -> mapper.insert(row)),
                visits.single("insertSelective", VisitMapper::insertSelective));
    }

    @Override
    void insertTag(SqlSession session, long customerId, String label) {
        Tag tag = new Tag();
        tag.setCustomerId(customerId);
        tag.setLabel(label);
        session.getMapper(TagMapper.class).insert(tag);
    }

    @Override
    List<?> selectCustomers(SqlSession session) {
        return session.getMapper(CustomerMapper.class).select(all -> all);
    }
}
