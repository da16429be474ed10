package dev.idgen.examples.quarkus;

import dev.idgen.IdAllocator;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.annotations.QuarkusMain;
import jakarta.enterprise.context.control.ActivateRequestContext;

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
    public int run(String... arguments) {
        QuarkusTransaction.begin();
        System.out.println("Rolled back order " + shop.order().id);
        QuarkusTransaction.rollback();

        System.out.println("Saved order " + shop.order().id);
        System.out.println("Saved customer " + shop.register().id);
        System.out.println("Drew ticket " + ids.sequence("gift_tickets").next());
        return 0;
    }
}
