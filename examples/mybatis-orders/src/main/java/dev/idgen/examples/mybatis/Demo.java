package dev.idgen.examples.mybatis;

import dev.idgen.mybatis.SegmentIdInterceptor;
import java.io.IOException;
import java.util.List;
import org.apache.ibatis.io.Resources;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;

/** Inserts orders one by one, as a list and in a batch, and prints the objects beside the rows. */
public final class Demo {
    private Demo() {}

    public static void main(String[] args) throws IOException {
        SqlSessionFactory factory =
                new SqlSessionFactoryBuilder().build(Resources.getResourceAsStream("mybatis-config.xml"));
        try {
            run(factory).forEach(System.out::println);
        } finally {
            for (var plugin : factory.getConfiguration().getInterceptors()) {
                if (plugin instanceof SegmentIdInterceptor ids) {
                    ids.close();
                }
            }
        }
    }

    private static List<String> run(SqlSessionFactory factory) {
        Order single = new Order("Ben");
        List<Order> list = List.of(new Order("Cy"), new Order("Di"));
        try (SqlSession session = factory.openSession()) {
            OrderMapper orders = session.getMapper(OrderMapper.class);
            orders.createTablesWithOneOrder();
            orders.insert(single);
            orders.insertAll(list);
            session.commit();
        }

        List<Order> batch = List.of(new Order("Ed"), new Order("Flo"));
        try (SqlSession session = factory.openSession(ExecutorType.BATCH)) {
            OrderMapper orders = session.getMapper(OrderMapper.class);
            batch.forEach(orders::insert);
            String beforeFlush = batch.toString();
            Invoice invoice = new Invoice(single);
            orders.bill(invoice);
            session.commit();
            return List.of(
                    "One: " + single,
                    "A list: " + list,
                    "A batch, before its flush: " + beforeFlush,
                    "Rows: " + orders.rows(),
                    "Invoice: " + invoice.id);
        }
    }
}
