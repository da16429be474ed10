package dev.idgen.testing;

import static com.tngtech.archunit.core.domain.JavaModifier.ABSTRACT;
import static com.tngtech.archunit.core.domain.JavaModifier.STATIC;
import static com.tngtech.archunit.core.domain.JavaModifier.SYNTHETIC;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.fail;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaMember;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The list of what users can call in a module. It is checked in, so that a change of the API shows in a review. */
final class PublicApi {
    private static final Path LISTED = Path.of("src", "test", "resources", "public-api.txt");
    private static final Path FOUND = Path.of("target", "public-api.txt");
    private static final Set<String> METHODS_OF_OBJECT = Set.of("equals", "hashCode", "toString");

    private PublicApi() {}

    /** Fails unless the list of the module under test has exactly these types and their visible members. */
    static void requireListed(List<JavaClass> types) {
        List<String> found = types.stream()
                .sorted(Comparator.comparing(JavaClass::getName))
                .flatMap(PublicApi::linesOf)
                .toList();
        List<String> listed = Files.exists(LISTED) ? Machine.unchecked(() -> Files.readAllLines(LISTED)) : List.of();
        if (!found.equals(listed)) {
            Machine.unchecked(() -> Files.write(FOUND, found));
            fail("The public API has changed. If users need the change, copy " + FOUND + " to " + LISTED
                    + ", and give whatever is gone an upgrade step in the changelog." + only("+", found, listed)
                    + only("-", listed, found));
        }
    }

    private static String only(String sign, List<String> lines, List<String> others) {
        return lines.stream()
                .filter(line -> !others.contains(line))
                .map(line -> "\n" + sign + " " + line)
                .collect(joining());
    }

    private static Stream<String> linesOf(JavaClass type) {
        Stream<String> members = type.getMembers().stream()
                .filter(ArchitectureRules::isVisible)
                .filter(member -> !member.getModifiers().contains(SYNTHETIC))
                .filter(member -> !METHODS_OF_OBJECT.contains(member.getName()))
                .map(member -> "  " + type.getSimpleName() + signatureOf(member) + modifierOf(member))
                .sorted();
        return Stream.concat(Stream.of(type.getName()), members);
    }

    private static String signatureOf(JavaMember member) {
        if (!(member instanceof JavaCodeUnit code)) {
            return "." + member.getName() + ": "
                    + ((JavaField) member).getRawType().getSimpleName();
        }
        String parameters = code.getRawParameterTypes().stream()
                .map(JavaClass::getSimpleName)
                .collect(joining(", ", "(", ")"));
        return code.isConstructor()
                ? parameters
                : "." + code.getName() + parameters + ": "
                        + code.getRawReturnType().getSimpleName();
    }

    /** A method that becomes abstract breaks the users who implement its type. */
    private static String modifierOf(JavaMember member) {
        if (member.getModifiers().contains(ABSTRACT)) {
            return ", abstract";
        }
        return member.getModifiers().contains(STATIC) ? ", static" : "";
    }
}
