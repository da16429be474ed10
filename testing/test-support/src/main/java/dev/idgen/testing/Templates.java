package dev.idgen.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.Consumer;

/** Freshly installed data directories, kept between builds because copying one is much quicker than making one. */
final class Templates {
    private static final Path CACHE = Path.of(System.getProperty("user.home"), ".cache", "idgen-tests");

    private Templates() {}

    /** The template for a server's version. If there is none yet, {@code install} fills an empty directory. */
    static synchronized Path get(String version, Consumer<Path> install) {
        Path template =
                CACHE.resolve(UUID.nameUUIDFromBytes(version.getBytes(UTF_8)).toString());
        return Machine.unchecked(() -> {
            Files.createDirectories(CACHE);
            try (FileChannel channel = FileChannel.open(Path.of(template + ".lock"), CREATE, WRITE);
                    FileLock againstOtherBuilds = channel.lock()) {
                if (Files.notExists(template)) {
                    Path unfinished = Files.createTempDirectory(CACHE, "unfinished-");
                    install.accept(unfinished);
                    Files.move(unfinished, template);
                }
                return template;
            }
        });
    }
}
