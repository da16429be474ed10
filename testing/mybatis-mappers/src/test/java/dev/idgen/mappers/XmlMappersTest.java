package dev.idgen.mappers;

import static dev.idgen.mappers.Insert.labelled;

import dev.idgen.testing.FullTier;
import generated.xml.Customer;
import generated.xml.CustomerMapper;
import generated.xml.Purchase;
import generated.xml.PurchaseMapper;
import generated.xml.TagKey;
import generated.xml.TagMapper;
import generated.xml.Visit;
import generated.xml.VisitMapper;
import java.util.List;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSession;

/** MyBatis Generator's runtime {@code MyBatis3}. */
@FullTier
class XmlMappersTest extends UneditedMappersContract {
    @Override
    void addMappers(Configuration configuration) {
        configuration.addMappers("generated.xml");
    }

    @Override
    List<Insert<?>> inserts() {
        var customers = new Insert.Of<>(
                CustomerMapper.class, "customer", labelled(Customer::new, Customer::setLabel), Customer::getId);
        var purchases = new Insert.Of<>(
                PurchaseMapper.class, "purchase", labelled(Purchase::new, Purchase::setLabel), Purchase::getPurchaseId);
        var visits = new Insert.Of<>(VisitMapper.class, "visit", labelled(Visit::new, Visit::setLabel), null);
        return List.of(
                customers.single("insert", CustomerMapper::insert),
                customers.single("insertSelective", CustomerMapper::insertSelective),
                purchases.single("insert", PurchaseMapper::insert),
                purchases.single("insertSelective", PurchaseMapper::insertSelective),
                visits.single("insert", VisitMapper::insert),
                visits.single("insertSelective", VisitMapper::insertSelective));
    }

    @Override
    void insertTag(SqlSession session, long customerId, String label) {
        TagKey tag = new TagKey();
        tag.setCustomerId(customerId);
        tag.setLabel(label);
        session.getMapper(TagMapper.class).insert(tag);
    }

    @Override
    List<?> selectCustomers(SqlSession session) {
        return session.getMapper(CustomerMapper.class).selectByExample(null);
    }
}
