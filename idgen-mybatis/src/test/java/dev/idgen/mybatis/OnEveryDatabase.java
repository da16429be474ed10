package dev.idgen.mybatis;

import dev.idgen.testing.Engine;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each test with a new {@link Shop} on each database. */
@ParameterizedClass
@MethodSource("engines")
@Tag("every-version")
abstract class OnEveryDatabase {
    @Parameter
    Engine engine;

    Shop shop;

    /** The build spreads the databases over its runs with different versions of MyBatis. */
    static Stream<Engine> engines() {
        return Stream.of(System.getProperty("engines", "H2,MYSQL,POSTGRESQL").split(","))
                .map(Engine::valueOf)
                .filter(Engine::isInThisTier);
    }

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
