package dev.idgen.hibernate.internal;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.stream.Stream;
import org.hibernate.HibernateException;
import org.hibernate.Version;
import org.jspecify.annotations.Nullable;

/** Calls the methods that idgen cannot be compiled against, because they differ between versions or belong to a host. */
public final class Reflection {
    /** For a call that the user has no way to avoid. */
    public static final Reflection REQUIRED =
            new Reflection("idgen does not work with Hibernate " + Version.getVersionString() + ". Upgrade idgen.");

    private static final ClassLoader LOADER = Version.class.getClassLoader();

    private final String problemAndFix;

    /** @param problemAndFix the message if a type or method is missing */
    public Reflection(String problemAndFix) {
        this.problemAndFix = problemAndFix;
    }

    public static boolean isPresent(String type) {
        try {
            Class.forName(type, false, LOADER);
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }

    /** The parameters of the method must have exactly the arguments' classes. */
    public @Nullable Object call(String type, String name, @Nullable Object target, Object... arguments) {
        Class<?>[] parameters = Stream.of(arguments).map(Object::getClass).toArray(Class<?>[]::new);
        return invoke(method(type, name, parameters), target, arguments);
    }

    public Method method(String type, String name, Class<?>... parameters) {
        try {
            return Class.forName(type, false, LOADER).getMethod(name, parameters);
        } catch (ReflectiveOperationException e) {
            throw new HibernateException(problemAndFix, e);
        }
    }

    /** An unchecked exception from the method is thrown as it is. */
    public @Nullable Object invoke(Method method, @Nullable Object target, Object... arguments) {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof RuntimeException own ? own : new HibernateException(problemAndFix, e);
        } catch (IllegalAccessException e) {
            throw new HibernateException(problemAndFix, e);
        }
    }
}
