package dev.idgen.hibernate.internal.boot;

import java.util.regex.Pattern;
import org.hibernate.HibernateException;

/** Stops start-up on a Hibernate before 6.6, which would lack methods, or replace preset ids without a word. */
final class VersionCheck {
    private static final Pattern TOO_OLD = Pattern.compile("[1-5]\\..*|6\\.[0-5]\\..*");

    private VersionCheck() {}

    /** A version that is no number passes. Hibernate reports "[WORKING]" when it is shaded into another jar. */
    static void requireSupported(String version) {
        if (TOO_OLD.matcher(version).matches()) {
            throw new HibernateException("idgen-hibernate needs Hibernate 6.6 or newer, but found " + version
                    + ". Upgrade Hibernate; Spring Boot brings 6.6 since 3.4.");
        }
    }
}
