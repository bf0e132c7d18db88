package tap.internal.files;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import tap.format.Format;
import tap.format.text.TextFormat;

/** The formats on the class path, by file extension. */
final class FormatRegistry {
  /** What tap-formats adds. Without that module these must not be taken for Avro folders. */
  private static final List<String> OF_TAP_FORMATS =
      List.of("tsv", "csv", "json", "jsonl", "ndjson", "edn", "pb", "parquet");

  private static final Map<String, Optional<Format>> KNOWN =
      new ConcurrentHashMap<>(Map.of("txt", Optional.of(new TextFormat()), "", Optional.empty()));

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
                        ? path + " needs the dependency tap:tap-formats on the class path"
                        : "No format for "
                            + path
                            + " is registered. When building one jar from several, merge their"
                            + " META-INF/services files"));
  }

  private static Optional<Format> find(String extension) {
    return KNOWN.computeIfAbsent(extension, FormatRegistry::search);
  }

  private static Optional<Format> search(String extension) {
    for (Format format : ServiceLoader.load(Format.class)) {
      if (format.extensions().contains(extension)) {
        return Optional.of(format);
      }
    }
    return Optional.empty();
  }
}
