package tap.internal.fingerprint.analysis;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import tap.internal.fingerprint.Fingerprint;
import tap.internal.fingerprint.Hash;
import tap.internal.fingerprint.StaticField;
import tap.internal.fingerprint.StaticField.Trait;
import tap.internal.fingerprint.Undeclared;
import tap.internal.fingerprint.Undeclared.Kind;
import tap.internal.fingerprint.code.ClassPathStamp;
import tap.internal.fingerprint.code.LoadTime;
import tap.internal.fingerprint.code.Program;

/**
 * Remembers analyses, in this JVM and in one file. An entry says what it was worked out from, and
 * is used only while all of that is the same, so losing the file only costs time.
 *
 * <p>The file is a checksum line, then a line for each entry: a key and lists of words, separated
 * by NUL. Each list starts with its length.
 */
final class AnalysisCache {
  private static final String FORMAT = "tap analysis 1 ";

  /** Starts the key of an entry that describes a class path, which the others refer to. */
  private static final String CLASS_PATH = "class path ";

  private static final int MOST_IN_MEMORY = 2_000;
  private static final int SPARE_WORDS = 2_000;

  /** A file that changed this shortly before it was read may change again with the same stamp. */
  private static final long SETTLING_MILLIS = 50;

  private static final Map<String, List<String>> IN_THIS_JVM = new ConcurrentHashMap<>();

  private final Program program;
  private final @Nullable Path file;
  private final Map<String, List<String>> stored;
  private final Map<String, List<String>> used = new HashMap<>();
  private final long started = System.currentTimeMillis();

  private final Map<String, Boolean> current = new HashMap<>();
  private final Map<String, List<String>> fresh = new HashMap<>();

  AnalysisCache(Program program, @Nullable Path folder) {
    this.program = program;
    file = folder == null ? null : folder.resolve("analysis");
    stored = file == null ? Map.of() : read(file);
  }

  /** The remembered fingerprint, if the class path and the observed answers are as they were. */
  @Nullable Fingerprint get(String key, Observations observations) {
    Fingerprint found = use(key, fresh.get(key), observations);
    found = found != null ? found : use(key, IN_THIS_JVM.get(key), observations);
    return found != null ? found : use(key, stored.get(key), observations);
  }

  private @Nullable Fingerprint use(
      String key, @Nullable List<String> entry, Observations observations) {
    if (entry == null || !(entry.get(0).isEmpty() || isCurrent(entry.get(0)))) {
      return null;
    }
    Iterator<String> words = entry.listIterator(1);
    for (Iterator<String> asked = list(words).iterator(); asked.hasNext(); ) {
      if (!observations.ask(asked.next()).equals(asked.next())) {
        return null;
      }
    }
    Fingerprint found = decode(words);
    if (found != null && !entry.get(0).isEmpty()) {
      used.put(key, entry);
    }
    return found;
  }

  /** Whether the class path is as an entry of that name describes it. */
  private boolean isCurrent(String name) {
    Boolean known = current.get(name);
    if (known == null) {
      List<String> entry = IN_THIS_JVM.containsKey(name) ? IN_THIS_JVM.get(name) : stored.get(name);
      known = false;
      if (entry != null) {
        Iterator<String> words = entry.listIterator(1);
        ClassPathStamp now = new ClassPathStamp(list(words), list(words));
        known = now.digest().equals(entry.get(0)) && !wasRebuilt(now);
      }
      if (entry != null && known) {
        used.put(name, entry);
      }
      current.put(name, known);
    }
    return known;
  }

  private boolean wasRebuilt(ClassPathStamp stamp) {
    return LoadTime.isAfterLoading(stamp.newest(), Program.loaderOf(program.mainClass), false);
  }

  /** Remembers a fingerprint for this run. {@link #seal} makes it last. */
  void put(String key, Observations observations, Fingerprint found) {
    List<String> entry = new ArrayList<>(List.of(""));
    add(entry, pairs(observations.answers));
    encode(found, entry);
    fresh.put(key, entry);
  }

  /**
   * Ties the new entries to the class path as it is now, unless that may have changed under them.
   */
  void seal() {
    if (fresh.isEmpty()) {
      return;
    }
    List<String> files = program.classPath.files(Program.loaderOf(program.mainClass));
    List<String> entries = program.classPath.consulted();
    ClassPathStamp stamp = new ClassPathStamp(files, entries);
    if (stamp.newest() < started - SETTLING_MILLIS && !wasRebuilt(stamp)) {
      List<String> classPath = new ArrayList<>(List.of(stamp.digest()));
      add(classPath, files);
      add(classPath, entries);
      String name = CLASS_PATH + Hash.of(classPath);
      if (IN_THIS_JVM.size() > MOST_IN_MEMORY) {
        IN_THIS_JVM.clear();
      }
      used.put(name, classPath);
      IN_THIS_JVM.put(name, classPath);
      for (Map.Entry<String, List<String>> entry : fresh.entrySet()) {
        entry.getValue().set(0, name);
        used.put(entry.getKey(), entry.getValue());
        IN_THIS_JVM.put(entry.getKey(), entry.getValue());
      }
    }
    fresh.clear();
  }

  private static void encode(Fingerprint found, List<String> entry) {
    entry.add(found.digest());
    add(entry, pairs(found.parts()));
    add(entry, List.copyOf(found.files().keySet()));
    List<Undeclared> all = new ArrayList<>(found.files().values());
    all.addAll(found.undeclared());
    entry.add(Integer.toString(all.size()));
    for (Undeclared each : all) {
      entry.addAll(List.of(each.kind().name(), each.what(), each.where(), each.library()));
    }
    for (StaticField each : found.statics()) {
      entry.add(each.field().getDeclaringClass().getName());
      entry.add(each.field().getName());
      add(entry, each.traits().stream().map(Trait::name).toList());
      add(entry, each.loadedFrom());
      add(entry, each.keeps());
    }
  }

  private @Nullable Fingerprint decode(Iterator<String> words) {
    String digest = words.next();
    Map<String, String> parts = new TreeMap<>();
    for (Iterator<String> pairs = list(words).iterator(); pairs.hasNext(); ) {
      parts.put(pairs.next(), pairs.next());
    }
    Iterator<String> paths = list(words).iterator();
    Map<String, Undeclared> files = new TreeMap<>();
    List<Undeclared> undeclared = new ArrayList<>();
    for (int count = Integer.parseInt(words.next()); count > 0; count--) {
      Undeclared each =
          new Undeclared(Kind.valueOf(words.next()), words.next(), words.next(), words.next());
      if (paths.hasNext()) {
        files.put(paths.next(), each);
      } else {
        undeclared.add(each);
      }
    }
    List<StaticField> statics = new ArrayList<>();
    while (words.hasNext()) {
      Field field = program.field(words.next(), words.next(), program.mainClass);
      Set<Trait> traits = new TreeSet<>();
      for (String trait : list(words)) {
        traits.add(Trait.valueOf(trait));
      }
      if (field == null) {
        return null;
      }
      statics.add(new StaticField(field, traits, list(words), list(words)));
    }
    return new Fingerprint(digest, parts, undeclared, files, statics);
  }

  private static List<String> pairs(Map<String, String> map) {
    List<String> pairs = new ArrayList<>();
    map.forEach((key, value) -> pairs.addAll(List.of(key, value)));
    return pairs;
  }

  private static void add(List<String> entry, List<String> list) {
    entry.add(Integer.toString(list.size()));
    entry.addAll(list);
  }

  private static List<String> list(Iterator<String> words) {
    List<String> list = new ArrayList<>();
    for (int count = Integer.parseInt(words.next()); count > 0; count--) {
      list.add(words.next());
    }
    return list;
  }

  /**
   * Replaces the file if it lacks an entry in use. Some others stay, for other parts of the plan.
   */
  void save() {
    if (file == null || stored.entrySet().containsAll(used.entrySet())) {
      return;
    }
    int spare = SPARE_WORDS;
    for (Map.Entry<String, List<String>> entry : stored.entrySet()) {
      List<String> words = entry.getValue();
      if (!used.containsKey(entry.getKey())
          && !entry.getKey().startsWith(CLASS_PATH)
          && words.size() <= spare
          && isCurrent(words.get(0))) {
        used.put(entry.getKey(), words);
        spare -= words.size();
      }
    }
    StringBuilder body = new StringBuilder();
    for (Map.Entry<String, List<String>> entry : used.entrySet()) {
      String plain = String.join("", entry.getValue());
      if (plain.indexOf('\n') < 0 && plain.indexOf('\0') < 0) {
        body.append(entry.getKey()).append('\0');
        body.append(String.join("\0", entry.getValue())).append('\n');
      }
    }
    try {
      // A torn or interleaved draft fails its checksum, so runs need no lock.
      Path draft = file.resolveSibling("analysis.new");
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
      text = new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException absent) {
      return Map.of();
    }
    Map<String, List<String>> entries = new HashMap<>();
    String body = text.substring(text.indexOf('\n') + 1);
    if (text.startsWith(header(body) + "\n")) {
      for (String line : body.split("\n", 0)) {
        List<String> words = Arrays.asList(line.split("\0", -1));
        entries.put(words.get(0), words.subList(1, words.size()));
      }
    }
    return entries;
  }

  private static String header(String body) {
    CRC32 checksum = new CRC32();
    checksum.update(body.getBytes(StandardCharsets.UTF_8));
    return FORMAT + checksum.getValue();
  }
}
