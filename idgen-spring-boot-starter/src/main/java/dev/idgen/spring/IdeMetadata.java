package dev.idgen.spring;

import dev.idgen.internal.config.Setting;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.springframework.boot.json.JsonWriter;

/** Run by the build, and left out of the jar: writes the metadata for IDEs from the settings' own definitions. */
final class IdeMetadata {
    private static final String MAP_OF_MAPS =
            "java.util.Map<java.lang.String,java.util.Map<java.lang.String,java.lang.String>>";
    private static final Map<String, String> COLLECTIONS = Map.of(
            StarterSettings.STRIPES,
            "java.util.List<java.util.Map<java.lang.String,java.lang.String>>",
            "idgen.keys",
            MAP_OF_MAPS,
            "idgen.formats",
            MAP_OF_MAPS,
            "idgen.mybatis.formats",
            MAP_OF_MAPS);

    private IdeMetadata() {}

    /** Takes the descriptions to read, and the file to write. */
    public static void main(String[] arguments) throws IOException {
        Properties descriptions = new Properties();
        try (Reader reader = Files.newBufferedReader(Path.of(arguments[0]))) {
            descriptions.load(reader);
        }
        List<Map<String, Object>> properties = new ArrayList<>();
        for (Setting<?> setting : StarterSettings.ALL) {
            Object value = setting.defaultValue();
            String type = value instanceof List
                    ? "java.util.List<java.lang.String>"
                    : value.getClass().getName();
            Map<String, Object> property = property(setting.name(), type, descriptions);
            if (!value.equals("") && !(value instanceof List)) {
                property.put("defaultValue", asWritten(value));
            }
            properties.add(property);
        }
        new TreeMap<>(COLLECTIONS).forEach((name, type) -> properties.add(property(name, type, descriptions)));
        Files.writeString(Path.of(arguments[1]), JsonWriter.standard().writeToString(Map.of("properties", properties)));
    }

    private static Object asWritten(Object value) {
        if (value instanceof Enum<?> constant) {
            return constant.name().toLowerCase(Locale.ROOT);
        }
        return value instanceof Duration time ? time.toSeconds() + "s" : value;
    }

    private static Map<String, Object> property(String name, String type, Properties descriptions) {
        return new TreeMap<>(Map.of("name", name, "type", type, "description", descriptions.getProperty(name, "")));
    }
}
