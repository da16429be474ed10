package dev.idgen.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every snippet in the manual is an excerpt of one file in {@code examples}. */
class SnippetsTest {
    private static final Map<String, String> SUFFIX_BY_LANGUAGE = Map.of(
            "java", ".java",
            "xml", ".xml",
            "yaml", ".yaml",
            "properties", ".properties",
            "kotlin", ".gradle.kts",
            "sql", ".sql");
    private static final List<String> WITHOUT_SOURCE = List.of("sh", "console", "text", "json", "mermaid");

    /** A blank line or a comment of three dots stands for omitted lines, and each import is an excerpt by itself. */
    private static final String BETWEEN_EXCERPTS =
            "(?m)^ *(// \\.{3}|# \\.{3}|<!-- \\.{3} -->)?\\n|(?<=;\\n)(?=import )";

    /** {@code MigrationTest} in idgen-hibernate runs these statements straight from the page. */
    private static final String TEMPLATE = "(?s)-- N\\n.*|.*<N>.*";

    private static final List<Path> EXAMPLES = Manual.filesUnder("examples").toList();
    private static final String VERSION = Manual.find("<version>(.*)</version>", Manual.read(Path.of("pom.xml")))
            .findFirst()
            .orElseThrow()
            .group(1);

    record Snippet(Path page, String language, String text) {}

    static Stream<Snippet> snippets() {
        return Manual.pages().stream()
                .flatMap(page -> Manual.find("(?ms)^ *```(\\w*)\\n(.*?)^ *```", Manual.read(page))
                        .filter(block -> !WITHOUT_SOURCE.contains(block.group(1)))
                        .filter(block -> !block.group(2).matches(TEMPLATE))
                        .map(block -> new Snippet(page, block.group(1), block.group(2))));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("snippets")
    void comesFromAnExampleWithItsImports(Snippet snippet) {
        assertThat(SUFFIX_BY_LANGUAGE).containsKey(snippet.language());
        List<String> sources = EXAMPLES.stream()
                .filter(file -> file.toString().endsWith(SUFFIX_BY_LANGUAGE.get(snippet.language())))
                .map(file -> asAUserWritesIt(Manual.read(file)))
                .filter(source -> Stream.of(snippet.text().split(BETWEEN_EXCERPTS))
                        .allMatch(excerpt -> excerpt.isBlank() || hasLines(source, excerpt)))
                .toList();

        assertThat(sources)
                .as("examples that contain this snippet of %s:%n%s", snippet.page(), snippet.text())
                .isNotEmpty();
        Manual.find("import [\\w.]+\\.(\\w+);", sources.get(0))
                .filter(type -> snippet.text().matches("(?s).*\\b" + type.group(1) + "\\b.*"))
                .forEach(type -> assertThat(snippet.text())
                        .as("a snippet of %s", snippet.page())
                        .contains(type.group()));
    }

    @ParameterizedTest
    @MethodSource("dev.idgen.manual.Manual#pages")
    void namesTheCurrentVersion(Path page) {
        assertThat(Manual.find("dev\\.idgen:[\\w-]+:([\\w.-]+)", Manual.read(page)))
                .allSatisfy(artifact -> assertThat(artifact.group(1)).isEqualTo(VERSION));
    }

    /** Without what only this project's build needs. */
    private static String asAUserWritesIt(String source) {
        return source.replace("${project.version}", VERSION).replaceAll("(?m)^ *@Nullable\\n", "");
    }

    /** The excerpt may be indented differently as a whole, but its lines must keep their places among each other. */
    private static boolean hasLines(String source, String excerpt) {
        String block = excerpt.stripTrailing().stripIndent();
        int length = (int) block.lines().count();
        List<String> lines = source.lines().toList();
        for (int start = 0; start + length <= lines.size(); start++) {
            if (String.join("\n", lines.subList(start, start + length))
                    .stripIndent()
                    .equals(block)) {
                return true;
            }
        }
        return false;
    }
}
