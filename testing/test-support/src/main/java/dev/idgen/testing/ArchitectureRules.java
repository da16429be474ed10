package dev.idgen.testing;

import static com.tngtech.archunit.core.domain.JavaModifier.PROTECTED;
import static com.tngtech.archunit.core.domain.JavaModifier.PUBLIC;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.stream.Stream;

/** The rules for every published module's packages. */
public final class ArchitectureRules {
    private ArchitectureRules() {}

    /** The main classes of the module that {@code member} belongs to. */
    public static JavaClasses classesOfModule(Class<?> member) {
        return new ClassFileImporter()
                .importUrl(member.getProtectionDomain().getCodeSource().getLocation());
    }

    /**
     * Fails if the module's internal packages form a cycle, if a signature of its API names an internal type, or if its
     * API differs from the list in {@code src/test/resources/public-api.txt}.
     */
    public static void checkModuleOf(Class<?> member) {
        JavaClasses classes = classesOfModule(member);
        slices().matching("..internal.(**)")
                .should()
                .beFreeOfCycles()
                .allowEmptyShould(true)
                .check(classes);
        List<JavaClass> api = classes.stream().filter(ArchitectureRules::isApi).toList();
        List<String> leaks = api.stream()
                .flatMap(type -> typesInSignatures(type)
                        .filter(ArchitectureRules::isInternal)
                        .map(internal -> type.getName() + " exposes " + internal.getName()))
                .distinct()
                .toList();
        assertEquals(List.of(), leaks);
        PublicApi.requireListed(api);
    }

    private static boolean isApi(JavaClass type) {
        return isVisible(type)
                && !isInternal(type)
                && type.getEnclosingClass().map(ArchitectureRules::isApi).orElse(true);
    }

    private static Stream<JavaClass> typesInSignatures(JavaClass type) {
        Stream<JavaType> supertypes = Stream.concat(type.getSuperclass().stream(), type.getInterfaces().stream());
        Stream<JavaClass> ofMembers = type.getMembers().stream()
                .filter(ArchitectureRules::isVisible)
                .flatMap(member -> member.getAllInvolvedRawTypes().stream());
        return Stream.concat(supertypes.flatMap(supertype -> supertype.getAllInvolvedRawTypes().stream()), ofMembers);
    }

    static boolean isVisible(HasModifiers element) {
        return element.getModifiers().contains(PUBLIC) || element.getModifiers().contains(PROTECTED);
    }

    private static boolean isInternal(JavaClass type) {
        return type.getName().matches("dev\\.idgen\\.(.*\\.)?internal\\..*");
    }
}
