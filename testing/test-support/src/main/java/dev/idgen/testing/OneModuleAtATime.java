package dev.idgen.testing;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestPlan;

/**
 * Makes the modules' test JVMs take turns in the full tier, while Maven goes on compiling other modules. Tests that
 * crash servers have deadlines, which a second module's servers could make them miss.
 */
public final class OneModuleAtATime implements TestExecutionListener {
    private @Nullable FileChannel locked;

    @Override
    public void testPlanExecutionStarted(TestPlan plan) {
        if (Tier.isFull()) {
            locked = Machine.unchecked(() -> {
                Path file =
                        Files.createDirectories(projectRoot().resolve("target")).resolve("full-tier.lock");
                return FileChannel.open(file, CREATE, WRITE).lock().channel();
            });
        }
    }

    @Override
    public void testPlanExecutionFinished(TestPlan plan) {
        FileChannel channel = locked;
        if (channel != null) {
            Machine.unchecked(() -> {
                channel.close();
                return channel;
            });
        }
    }

    private static Path projectRoot() {
        return Stream.iterate(Path.of("").toAbsolutePath(), Objects::nonNull, Path::getParent)
                .filter(directory -> Files.isDirectory(directory.resolve(".mvn")))
                .findFirst()
                .orElseThrow();
    }
}
