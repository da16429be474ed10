package dev.idgen.manual;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the manual and the project's other files. */
final class Manual {
    static final Path ROOT = Path.of("..", "..");

    private Manual() {}

    static List<Path> pages() {
        return Stream.concat(
                        Stream.of("README.md", "README.zh-CN.md", "CHANGELOG.md")
                                .map(ROOT::resolve),
                        filesUnder("docs").filter(file -> file.toString().endsWith(".md")))
                .toList();
    }

    /** Leaves out what a build has written. */
    static Stream<Path> filesUnder(String directory) {
        try (Stream<Path> files = Files.walk(ROOT.resolve(directory))) {
            return files
                    .filter(Files::isRegularFile)
                    .filter(file -> !file.toString().matches(".*[/\\\\](target|build|\\.gradle)[/\\\\].*"))
                    .sorted()
                    .toList()
                    .stream();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String read(Path file) {
        try {
            return Files.readString(file).replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Stream<MatchResult> find(String regex, String text) {
        return Pattern.compile(regex).matcher(text).results();
    }
}
