package dev.idgen.cli.connect;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.idgen.cli.terminal.CommandException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** A text file with one store on each line. */
final class StoresFile {
    private static final int MOST_BYTES = 64 * 1024;

    private StoresFile() {}

    static List<Address> read(String file) {
        if (file.contains("jdbc:") || file.contains("://")) {
            throw new CommandException("A URL was given where the name of a stores file belongs.");
        }
        List<Address> addresses = new ArrayList<>();
        List<String> lines = textOf(file).lines().toList();
        for (int index = 0; index < lines.size(); index++) {
            Address.parse(file + ", line " + (index + 1), lines.get(index)).ifPresent(addresses::add);
        }
        if (addresses.isEmpty()) {
            throw new CommandException(file + " names no store.");
        }
        return addresses;
    }

    private static String textOf(String file) {
        try (InputStream in = new FileInputStream(file)) {
            byte[] bytes = in.readNBytes(MOST_BYTES + 1);
            if (bytes.length > MOST_BYTES) {
                throw new CommandException(file + " has more than 64 KB, which is too much for a list of stores.");
            }
            // Windows PowerShell writes UTF-16. Its BOM starts with FE or FF, which UTF-8 never holds.
            boolean utf16 = bytes.length > 0 && Byte.toUnsignedInt(bytes[0]) >= 0xFE;
            return new String(bytes, utf16 ? UTF_16 : UTF_8).replace("\uFEFF", "");
        } catch (IOException e) {
            throw new CommandException("Cannot read " + e.getMessage() + ".", e);
        }
    }
}
