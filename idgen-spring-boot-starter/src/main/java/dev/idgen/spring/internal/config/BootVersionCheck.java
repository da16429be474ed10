package dev.idgen.spring.internal.config;

import java.lang.module.ModuleDescriptor.Version;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.SpringBootVersion;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;

/** Stops an application whose Boot is too old. An initializer runs before any class that such a Boot cannot link. */
public final class BootVersionCheck implements ApplicationContextInitializer<ConfigurableApplicationContext> {

    private static final String OLDEST = "3.2";

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        check(SpringBootVersion.getVersion());
    }

    /** Before 2.3, Boot read its version from a manifest, and may not know it. */
    static void check(@Nullable String version) {
        if (version == null || Version.parse(version).compareTo(Version.parse(OLDEST + "-0")) < 0) {
            throw new SetupException(
                    "idgen's starter needs Spring Boot " + OLDEST + " or later, but the application has " + version
                            + ".",
                    "Upgrade Spring Boot, or use idgen-mybatis or idgen-core without the starter.");
        }
    }
}
