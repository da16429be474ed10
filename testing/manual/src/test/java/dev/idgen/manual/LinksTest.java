package dev.idgen.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LinksTest {
    @ParameterizedTest
    @MethodSource("dev.idgen.manual.Manual#pages")
    void everyLinkLeadsToAFileAndAHeading(Path page) {
        assertThat(links(page)).allSatisfy(link -> {
            Path target = target(page, link);
            assertThat(target).exists();
            if (link.contains("#")) {
                assertThat(anchors(target)).contains(link.substring(link.indexOf('#') + 1));
            }
        });
    }

    @Test
    void bothReadmesLinkToEveryPage() {
        for (Path readme : List.of(Manual.ROOT.resolve("README.md"), Manual.ROOT.resolve("README.zh-CN.md"))) {
            Stream<Path> linked = links(readme).map(link -> target(readme, link));
            assertThat(Stream.concat(Stream.of(readme), linked)).containsAll(Manual.pages());
        }
    }

    private static Stream<String> links(Path page) {
        return Manual.find("]\\((?!https?:)([^)]+)\\)", Manual.read(page)).map(link -> link.group(1));
    }

    private static Path target(Path page, String link) {
        String file = link.replaceFirst("#.*", "");
        return file.isEmpty() ? page : page.resolveSibling(file).normalize();
    }

    /** As GitHub derives them from the headings. */
    private static Stream<String> anchors(Path page) {
        return Manual.find("(?m)^#+ (.*)", Manual.read(page))
                .map(heading -> heading.group(1)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("(?U)[^\\w -]", "")
                        .replace(' ', '-'));
    }
}
