package tap.internal.files;

import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;
import tap.format.Format;
import tap.format.text.TextFormat;

/** The formats on the class path, by file extension. */
final class FormatRegistry {
  /** What tap-formats adds. Without that module these must not be taken for Avro folders. */
  private static final List<String> OF_TAP_FORMATS =
      List.of("tsv", "csv", "json", "jsonl", "ndjson", "edn", "pb", "parquet");

  private static final Map<String, Format> KNOWN =
      new HashMap<>(Map.of("txt", new TextFormat(), "log", new TextFormat()));
  private static @Nullable Iterator<Format> unloaded;

  private FormatRegistry() {}

  /** Whether files with this extension have a format, installed or not. */
  static boolean isFormat(String extension) {
    return extension.equals("avro")
        || OF_TAP_FORMATS.contains(extension)
        || find(extension).isPresent();
  }

  /**
   * The format of a path with this extension, else Avro.
   *
   * @throws IllegalArgumentException if its module is missing
   */
  static Format forExtension(String extension, String path) {
    return find(isFormat(extension) ? extension : "avro")
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    OF_TAP_FORMATS.contains(extension)
                            && FormatRegistry.class.getResource("/tap/formats/CsvFormat.class")
                                == null
                        ? path + " needs the dependency tap:tap-formats on the class path"
                        : "No format for "
                            + path
                            + " is registered. When building one jar from several, merge their"
                            + " META-INF/services files"));
  }

  /** Loads formats only until one has the extension, as each costs start-up time. */
  private static synchronized Optional<Format> find(String extension) {
    while (!extension.isEmpty() && !KNOWN.containsKey(extension)) {
      if (unloaded == null) {
        unloaded = ServiceLoader.load(Format.class).iterator();
      }
      if (!unloaded.hasNext()) {
        break;
      }
      Format format = unloaded.next();
      for (String own : format.extensions()) {
        KNOWN.putIfAbsent(own, format);
      }
    }
    return Optional.ofNullable(KNOWN.get(extension));
  }
}
