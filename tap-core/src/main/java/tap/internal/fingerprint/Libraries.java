package tap.internal.fingerprint;

import java.net.URL;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.internal.fingerprint.Ownership.Owner;

/** Counts Tap, the libraries that a stage calls, and the libraries that those call. */
final class Libraries {
  private static final String AVRO = "org/apache/avro/Schema.class";

  /** One class of each library that Tap reads or writes records with. */
  private static final List<String> FORMAT_CODE =
      List.of(
          AVRO,
          "tap/formats/package-info.class",
          "com/fasterxml/jackson/core/JsonFactory.class",
          "de/siegmar/fastcsv/reader/CsvReader.class",
          "us/bpsm/edn/Keyword.class",
          "com/google/protobuf/Message.class",
          "org/apache/parquet/hadoop/ParquetReader.class",
          "org/apache/parquet/column/ColumnReader.class");

  private record Library(Origin origin, String section, Class<?> caller) {}

  private final Program program;
  private final Reach reach;
  private final Set<String> seen = new HashSet<>();
  private final Deque<Library> pending = new ArrayDeque<>();

  Libraries(Program program, Reach reach) {
    this.program = program;
    this.reach = reach;
  }

  /** Counts what every stage depends on. */
  void addPlatform() {
    reach.parts.add("the Java version", new Hash().add(Runtime.version().feature()));
    Origin core = program.ownership.core;
    if (core == null) {
      reach.unreadable(Program.class);
      return;
    }
    count(core, JarIndex.TAP, Program.class);
    // A jar with Avro in it is self-contained, which saves asking the loader.
    boolean selfContained = core.has(AVRO);
    for (String entry : FORMAT_CODE) {
      Origin origin = selfContained ? core : locate(entry, core, Program.class);
      if (origin != null && origin.has(entry)) {
        count(origin, JarIndex.sectionOf(origin, entry, program.ownership), Program.class);
      }
    }
  }

  /** Counts the library, or the module of Tap, that a class belongs to. */
  void add(Class<?> type) {
    Origin origin = program.classPath.originOf(type);
    if (origin != null) {
      add(origin, Program.entryOf(type), type);
    }
  }

  private void add(Origin origin, String entry, Class<?> caller) {
    String section = JarIndex.sectionOf(origin, entry, program.ownership);
    if (seen.add(origin.file + " " + section)) {
      count(origin, section, caller);
      if (!section.equals(JarIndex.TAP)) {
        pending.add(new Library(origin, section, caller));
      }
    }
  }

  /** Follows the needs of one library; false if none was waiting. */
  boolean step() {
    Library library = pending.poll();
    if (library == null) {
      return false;
    }
    for (String need : needs(library)) {
      String name = need.substring(1);
      switch (need.charAt(0)) {
        case LibraryScan.CLASS -> needClass(name, library);
        case LibraryScan.SERVICE -> reach.lookups.service(name, library.caller);
        case LibraryScan.RESOURCE -> reach.lookups.resource(name, library.caller);
        default -> {
          if (program.ownership.isFat(library.origin)) {
            reach.lookups.resourcesOf(library.origin);
          }
        }
      }
    }
    return true;
  }

  private void needClass(String entry, Library library) {
    Origin origin = locate(entry, library.origin, library.caller);
    if (origin == null) {
      return;
    }
    if (program.ownership.of(origin, entry) != Owner.USER) {
      add(origin, entry, library.caller);
      return;
    }
    Class<?> type = Program.resolve(entry.substring(0, entry.lastIndexOf('.')), library.caller);
    if (type != null) {
      reach.reflection.everythingIn(type);
    }
  }

  private @Nullable Origin locate(String entry, Origin near, Class<?> caller) {
    if (near.has(entry)) {
      return near;
    }
    ClassLoader loader = Program.loaderOf(caller);
    URL url = loader.getResource(entry);
    return url == null ? null : program.classPath.holder(url, entry, loader);
  }

  private List<String> needs(Library library) {
    String digest = program.index(library.origin).digest(library.section);
    String key = "needs " + digest + " " + program.ownership.signature();
    List<String> needs = program.cache.get(key, true);
    if (needs == null) {
      needs = LibraryScan.needs(library.origin, library.section, program.ownership);
      program.cache.put(key, needs, true);
    }
    return needs;
  }

  private void count(Origin origin, String section, Class<?> caller) {
    String file = origin.file.getName();
    String name =
        switch (section) {
          case JarIndex.TAP -> "Tap";
          case JarIndex.WHOLE, "" -> "library " + file;
          default -> "library " + section.replace('/', '.');
        };
    reach.parts.add(name, new Hash().add(program.index(origin).digest(section)));
    if (!origin.isFolder && program.wasRebuilt(origin, "", Program.loaderOf(caller))) {
      reach.parts.addRebuilt(file);
    }
  }
}
