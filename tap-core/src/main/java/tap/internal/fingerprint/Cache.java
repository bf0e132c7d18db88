package tap.internal.fingerprint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what was learned about jars, in this JVM and in one file. A key names everything that
 * its value depends on, so entries never go out of date, and losing the file only costs time.
 *
 * <p>The file is a checksum line, then a line for each entry: key and values, separated by NUL.
 */
final class Cache {
  private static final String FORMAT = "tap libraries 1 ";
  private static final Map<String, List<String>> IN_THIS_JVM = new ConcurrentHashMap<>();

  private final @Nullable Path file;
  private final Map<String, List<String>> stored;
  private final Map<String, List<String>> used = new HashMap<>();

  Cache(@Nullable Path folder) {
    file = folder == null ? null : folder.resolve("libraries");
    stored = file == null ? Map.of() : read(file);
  }

  /** Looks for an entry; one that is not lasting is kept only while the JVM runs. */
  @Nullable List<String> get(String key, boolean lasting) {
    List<String> values = stored.containsKey(key) ? stored.get(key) : IN_THIS_JVM.get(key);
    if (values != null && lasting) {
      used.put(key, values);
    }
    return values;
  }

  void put(String key, List<String> values, boolean lasting) {
    IN_THIS_JVM.put(key, values);
    if (lasting) {
      used.put(key, values);
    }
  }

  /** Replaces the file with the entries in use, if it lacks any of them. */
  void save() {
    if (file == null || stored.keySet().containsAll(used.keySet())) {
      return;
    }
    StringBuilder body = new StringBuilder();
    for (Map.Entry<String, List<String>> entry : used.entrySet()) {
      List<String> line = new ArrayList<>(entry.getValue());
      line.add(0, entry.getKey());
      String text = String.join("\0", line);
      if (text.indexOf('\n') < 0) {
        body.append(text).append('\n');
      }
    }
    try {
      // A torn or interleaved draft fails its checksum, so runs need no lock.
      Path draft = file.resolveSibling("libraries.new");
      Files.createDirectories(file.toAbsolutePath().getParent());
      Files.writeString(draft, header(body.toString()) + "\n" + body);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException ignored) {
      // The next run works it out again.
    }
  }

  private static Map<String, List<String>> read(Path file) {
    String text;
    try (InputStream in = new FileInputStream(file.toString())) {
      text = new String(in.readAllBytes(), UTF_8);
    } catch (IOException absent) {
      return Map.of();
    }
    Map<String, List<String>> entries = new HashMap<>();
    String body = text.substring(text.indexOf('\n') + 1);
    if (text.startsWith(header(body) + "\n")) {
      for (String line : body.split("\n", 0)) {
        List<String> fields = Arrays.asList(line.split("\0", -1));
        entries.put(fields.get(0), fields.subList(1, fields.size()));
      }
    }
    return entries;
  }

  private static String header(String body) {
    CRC32 checksum = new CRC32();
    checksum.update(body.getBytes(UTF_8));
    return FORMAT + checksum.getValue();
  }
}
