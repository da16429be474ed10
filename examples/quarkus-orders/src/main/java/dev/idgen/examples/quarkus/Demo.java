package dev.idgen.examples.quarkus;

import dev.idgen.IdAllocator;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.annotations.QuarkusMain;
import jakarta.enterprise.context.control.ActivateRequestContext;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** After {@code mvn package}, run it with {@code java -jar target/quarkus-app/quarkus-run.jar}. */
@QuarkusMain
public class Demo implements QuarkusApplication {
    private final Shop shop;
    private final IdAllocator ids;

    Demo(Shop shop, IdAllocator ids) {
        this.shop = shop;
        this.ids = ids;
    }

    @Override
    @ActivateRequestContext
    public int run(String... arguments) throws InterruptedException, ExecutionException {
        System.out.println("Saved customers " + registerAtOnce(8));

        QuarkusTransaction.begin();
        System.out.println("Rolled back order " + shop.order().id);
        QuarkusTransaction.rollback();

        System.out.println("Saved order " + shop.order().id);
        System.out.println("Drew ticket " + ids.sequence("gift_tickets").next());
        return 0;
    }

    private Set<Long> registerAtOnce(int count) throws InterruptedException, ExecutionException {
        ExecutorService threads = Executors.newFixedThreadPool(count);
        try {
            Callable<Customer> register = shop::register;
            Set<Long> registered = new TreeSet<>();
            for (Future<Customer> customer : threads.invokeAll(Collections.nCopies(count, register))) {
                registered.add(customer.get().id);
            }
            return registered;
        } finally {
            threads.shutdown();
        }
    }
}
