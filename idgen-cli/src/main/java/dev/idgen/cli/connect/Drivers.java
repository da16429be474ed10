package dev.idgen.cli.connect;

import dev.idgen.cli.terminal.CommandException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/** The JDBC drivers inside the command, and those in the operator's jars, which DriverManager would not see. */
final class Drivers {
    private final ServiceLoader<Driver> drivers;

    Drivers(List<Path> jars) {
        URL[] urls = jars.stream().map(Drivers::urlOf).toArray(URL[]::new);
        drivers = ServiceLoader.load(Driver.class, new URLClassLoader(urls, Drivers.class.getClassLoader()));
    }

    Optional<Driver> accepting(String url) {
        try {
            return drivers.stream()
                    .map(ServiceLoader.Provider::get)
                    .filter(driver -> accepts(driver, url))
                    .findFirst();
        } catch (ServiceConfigurationError | LinkageError e) {
            throw new CommandException("--driver: A driver cannot be loaded: " + e, e);
        }
    }

    private static boolean accepts(Driver driver, String url) {
        try {
            return driver.acceptsURL(url);
        } catch (SQLException e) {
            return false;
        }
    }

    private static URL urlOf(Path jar) {
        if (!Files.isRegularFile(jar)) {
            throw new CommandException("--driver: There is no file " + jar + ".");
        }
        try {
            return jar.toUri().toURL();
        } catch (MalformedURLException e) {
            throw new IllegalStateException(e);
        }
    }
}
