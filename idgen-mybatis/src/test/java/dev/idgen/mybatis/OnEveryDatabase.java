package dev.idgen.mybatis;

import dev.idgen.testing.Engine;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs each test with a new {@link Shop} on each database. */
@ParameterizedClass
@EnumSource(names = {"H2", "MYSQL", "POSTGRESQL"})
abstract class OnEveryDatabase {
    @Parameter
    Engine engine;

    Shop shop;

    @BeforeEach
    void openShop() {
        shop = new Shop(engine);
    }

    @AfterEach
    void closeShop() {
        if (shop != null) {
            shop.close();
        }
    }
}
