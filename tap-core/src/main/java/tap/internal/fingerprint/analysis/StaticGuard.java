package tap.internal.fingerprint.analysis;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tap.internal.fingerprint.Fingerprint;
import tap.internal.fingerprint.StaticField;
import tap.internal.fingerprint.StaticField.Trait;
import tap.internal.fingerprint.code.FileStamps;

/**
 * Watches the static fields that tasks fill from a file, a side input or a parameter, while one
 * stage runs. It refuses to run on a field that earlier tasks filled from something else, and
 * reports a doubt where it cannot tell what they filled it from.
 */
public final class StaticGuard implements AutoCloseable {
  /** A larger collection is told by its identity and size, which saves digesting it. */
  static final int MOST_MEMBERS = 200_000;

  /** Larger files are told by their stamps and not by their bytes. */
  private static final long MOST_BYTES = 64 << 20;

  private static final Set<Field> IN_USE = new HashSet<>();

  private final Fingerprinter fingerprinter;
  private final Set<Field> held = new HashSet<>();
  private final Map<Field, String> statesBefore = new HashMap<>();
  private final Map<Field, Map<String, String>> sources = new HashMap<>();
  private final Map<String, String> fileVersions = new HashMap<>();
  private final String stageName;
  private List<StaticField> read = List.of();
  private @Nullable String doubt;

  StaticGuard(Fingerprinter fingerprinter, String stageName) {
    this.fingerprinter = fingerprinter;
    this.stageName = stageName;
  }

  /** Says which field may have held other data than the stage's fingerprint shows, if one may. */
  public Optional<String> doubt(boolean hasVersion) {
    for (StaticField each : hasVersion ? List.<StaticField>of() : read) {
      if (fingerprinter.wasChangedByOthers(each.field())) {
        return Optional.of(
            "other code changed the static field "
                + each.name()
                + " during the run that built it; fill the field before the run, or give the phase a version(...)");
      }
    }
    return Optional.ofNullable(doubt);
  }

  void enter(Fingerprint stage, Map<String, String> sideInputs, Map<String, String> parameters)
      throws IOException, InterruptedException {
    read = stage.statics();
    Set<Field> wanted = new HashSet<>();
    for (StaticField each : stage.statics()) {
      if (each.is(Trait.EXCLUSIVE)) {
        wanted.add(each.field());
      }
    }
    synchronized (IN_USE) {
      while (!Collections.disjoint(IN_USE, wanted)) {
        IN_USE.wait();
      }
      IN_USE.addAll(wanted);
      held.addAll(wanted);
    }
    for (StaticField each : stage.statics()) {
      if (!each.keeps().isEmpty()) {
        String state = stateOf(each.field());
        Map<String, String> now = versions(each.keeps(), sideInputs, parameters);
        check(each, FieldHistory.of(each.field()).filledFrom(state), now);
        statesBefore.put(each.field(), state);
        sources.put(each.field(), now);
      }
    }
  }

  private Map<String, String> versions(
      List<String> sources, Map<String, String> sideInputs, Map<String, String> parameters) {
    Map<String, String> versions = new TreeMap<>();
    for (String source : sources) {
      if (source.startsWith(StaticField.PERHAPS)) {
        // Another phase's parameters and side inputs are no sign of a change.
        String owner = source.contains(StaticField.FILE) ? "" : " of " + stageName;
        versions(List.of(source.substring(StaticField.PERHAPS.length())), sideInputs, parameters)
            .forEach((name, version) -> versions.put(StaticField.PERHAPS + name + owner, version));
      } else if (source.equals(StaticField.SIDE_INPUT)) {
        sideInputs.forEach((name, version) -> versions.put(source + ", " + name, version));
      } else if (source.startsWith(StaticField.FILE)) {
        String path = source.substring(StaticField.FILE.length());
        versions.put(source, fileVersions.computeIfAbsent(path, StaticGuard::versionOf));
      } else if (source.equals(StaticField.PARAMETER)) {
        parameters.forEach((key, value) -> versions.put(source + key, value));
      } else {
        String key = source.substring(StaticField.PARAMETER.length());
        versions.put(source, parameters.getOrDefault(key, ""));
      }
    }
    return versions;
  }

  /** A stage that has none of the side inputs that filled the field would fill it from its own. */
  private void check(StaticField field, Map<String, String> then, Map<String, String> now)
      throws IOException {
    String other = null;
    boolean shared = false;
    for (Map.Entry<String, String> source : new TreeMap<>(then).entrySet()) {
      String name = source.getKey();
      boolean differs = !now.getOrDefault(name, source.getValue()).equals(source.getValue());
      if (differs && name.startsWith(StaticField.PERHAPS)) {
        doubt =
            "the static field %s may still have held what earlier tasks in the same JVM took from %s"
                .formatted(field.name(), name.substring(StaticField.PERHAPS.length()));
      } else if (differs) {
        throw refusal(field, name + ", which is not the same now");
      } else if (name.startsWith(StaticField.SIDE_INPUT)) {
        shared |= now.containsKey(name);
        other = name;
      }
    }
    if (other != null && !shared && field.keeps().contains(StaticField.SIDE_INPUT)) {
      throw refusal(field, other + ", which this phase does not read");
    }
  }

  private static IOException refusal(StaticField field, String source) {
    return new IOException(
        "the static field "
            + field.name()
            + " still holds what earlier tasks in this JVM took from "
            + source
            + ". Keep that data in a field of the mapper or reducer, filled in setup()");
  }

  /** Text that differs when a local file's bytes do. */
  static String versionOf(String path) {
    File file = new File(path);
    return file.isFile() && file.canRead() && file.length() <= MOST_BYTES
        ? Long.toString(FileStamps.checksum(file))
        : FileStamps.ofTree(file);
  }

  private String stateOf(Field field) {
    int members = membersIn(field);
    return members > MOST_MEMBERS
        ? "size " + members
        : String.valueOf(fingerprinter.digestOf(field));
  }

  /** The size of the collection or map in a static field; 0 if it holds something else. */
  static int membersIn(Field field) {
    return StaticFields.sizeOf(valueOf(field));
  }

  /** The object that a static field holds now, not a copy. The field has been read before. */
  public static @Nullable Object valueOf(Field field) {
    try {
      field.setAccessible(true);
      return field.get(null);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Notes what the stage's tasks left, and lets other stages in. */
  @Override
  public void close() {
    try {
      for (Map.Entry<Field, Map<String, String>> each : sources.entrySet()) {
        String before = Objects.requireNonNull(statesBefore.get(each.getKey()));
        String after = stateOf(each.getKey());
        if (!after.equals(before)) {
          FieldHistory.of(each.getKey()).filled(before, after, each.getValue());
        }
      }
    } finally {
      synchronized (IN_USE) {
        IN_USE.removeAll(held);
        IN_USE.notifyAll();
      }
    }
  }
}
