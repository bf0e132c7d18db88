package tap.internal.driver;

import java.io.IOException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tap.TimePeriod;
import tap.internal.build.Run;
import tap.internal.build.manifest.Build;
import tap.internal.build.manifest.FileState;
import tap.internal.build.manifest.InputState;
import tap.internal.build.manifest.Manifest;
import tap.internal.build.manifest.ManifestException;
import tap.internal.build.resolve.Definition;
import tap.internal.build.resolve.FileInput;
import tap.internal.build.resolve.ListedFiles;
import tap.internal.commit.Periods;
import tap.internal.files.InputListing;
import tap.internal.plan.Dataset;
import tap.internal.plan.DatedOutput;
import tap.internal.plan.Location;
import tap.internal.plan.Stage;
import tap.internal.storage.PathNames;
import tap.internal.storage.Storages;
import tap.internal.time.TimePath;
import tap.spi.FileEntry;
import tap.spi.Storage;

/** What the storage shows of the periods that earlier runs built. It takes no locks. */
final class BuiltPeriods {
  /** A run that asks of no more periods than this need not list a long history. */
  private static final int MOST_PROBES = 16;

  private final Map<DatedOutput, Optional<TimePeriod>> firsts = new HashMap<>();
  private final Map<String, Definition> definitions = new HashMap<>();
  private int probes;

  /** Whether an output has been built for a period, or for any before it. */
  boolean startedBy(DatedOutput output, TimePeriod period, Storages storages) throws IOException {
    Optional<TimePeriod> first = firsts.get(output);
    if (first == null) {
      if (probes++ < MOST_PROBES && manifest(output, period, storages).isPresent()) {
        return true;
      }
      first = first(output, period, storages.of(output.path(period)));
      firsts.put(output, first);
    }
    return first.isPresent() && first.get().compareTo(period) <= 0;
  }

  /** Whether a period's rows are there. */
  boolean holds(DatedOutput output, TimePeriod period, Storages storages) throws IOException {
    String path = output.path(period);
    Optional<Manifest> manifest = manifest(output, period, storages);
    if (manifest.isEmpty()) {
      return !output.shared() && storages.of(path).stat(path).isPresent();
    }
    for (FileState file : manifest.get().files()) {
      if (storages.of(path).stat(PathNames.child(path, file.name())).isEmpty()) {
        return false;
      }
    }
    return true;
  }

  /**
   * Whether a run's dated outputs are there, and the code and files that they were built from are
   * unchanged. Values are not compared, since the run was declared for another period.
   */
  boolean isAsBuilt(PlannedRun run) throws IOException {
    Storages storages = run.settings().storages();
    Map<String, InputState> read = new HashMap<>();
    for (DatedOutput output : run.datedOutputs().keySet()) {
      Manifest manifest = manifest(output, run.period(), storages).orElse(null);
      if (manifest == null || !holds(output, run.period(), storages) || isEdited(manifest, run)) {
        return false;
      }
      read.putAll(filesRead(manifest));
    }
    for (Dataset input : run.inputs()) {
      if (input.timing().dated() && input.location() instanceof Location.Files files) {
        for (String path : files.paths()) {
          InputState state = read.remove(path);
          if (state != null && !isUnchanged(state, storages.of(path), files.periods().isEmpty())) {
            return false;
          }
        }
      }
    }
    for (InputState state : read.values()) {
      // A manifest does not say whether a path was read by a pipe or opened by the code.
      if (!listsAsBefore(state, false, storages) && !listsAsBefore(state, true, storages)) {
        return false;
      }
    }
    return true;
  }

  /** Describes a run's stages, unless that has been done. One declaration serves all periods. */
  private void describe(PlannedRun run) throws IOException {
    if (!run.plan().stages().stream().map(Stage::name).allMatch(definitions::containsKey)) {
      for (Definition definition : Run.definitions(run.plan(), run.settings())) {
        definitions.put(definition.stage().name(), definition);
      }
    }
  }

  private boolean isEdited(Manifest manifest, PlannedRun run) throws IOException {
    describe(run);
    for (Build build : builds(manifest)) {
      Definition now = definitions.get(build.phase());
      if (now == null || now.isEditedSince(build)) {
        return true;
      }
    }
    return false;
  }

  private static boolean listsAsBefore(InputState state, boolean declared, Storages storages)
      throws IOException {
    Storage storage = storages.of(state.name());
    ListedFiles listed =
        declared
            ? ListedFiles.declared(storage, state.name(), true)
            : ListedFiles.list(storage, state.name(), true, true);
    return new FileInput(listed, state.version()).changeSince(state).isEmpty();
  }

  /**
   * A deleted input whose path the program worked out from the period, so that only the manifests
   * know it.
   */
  @Nullable String deletedOwnPath(PlannedRun run) throws IOException {
    Storages storages = run.settings().storages();
    Map<String, InputState> read = new HashMap<>();
    for (DatedOutput output : run.datedOutputs().keySet()) {
      manifest(output, run.period(), storages).map(BuiltPeriods::filesRead).ifPresent(read::putAll);
    }
    for (Dataset input : run.inputs()) {
      if (input.location() instanceof Location.Files files) {
        files.paths().forEach(read::remove);
      }
    }
    describe(run);
    for (Definition definition : definitions.values()) {
      definition.files().forEach(read::remove);
    }
    for (InputState state : read.values()) {
      if (!state.files().files().isEmpty() && isAbsent(state.name(), storages)) {
        return state.name();
      }
    }
    return null;
  }

  /** {@code whole} is false for some periods of a shared folder, which holds other files too. */
  private static boolean isUnchanged(InputState state, Storage storage, boolean whole)
      throws IOException {
    InputListing listing = InputListing.list(storage, state.name(), true);
    Map<String, FileEntry> now = new HashMap<>();
    for (FileEntry file : listing.files()) {
      now.put(listing.name(file), file);
    }
    for (FileState file : state.files().files()) {
      FileEntry entry = now.remove(file.name());
      if (entry == null || !file.isUntouched(entry)) {
        return false;
      }
    }
    return now.isEmpty() || !whole;
  }

  /** A path of a dated input that has no files now, but had when the run's outputs were built. */
  @Nullable String deletedPath(Dataset input, PlannedRun run) throws IOException {
    if (input.timing().dated()
        && input.location() instanceof Location.Files files
        && files.periods().isEmpty()) {
      for (String path : files.paths()) {
        if (isAbsent(path, run.settings().storages()) && wasRead(path, files.allowEmpty(), run)) {
          return path;
        }
      }
    }
    return null;
  }

  /** Whether a run's outputs were built from an earlier period that is no longer there. */
  static boolean hasLost(DatedOutput output, TimePeriod earlier, PlannedRun run)
      throws IOException {
    String path = output.path(earlier);
    return !output.shared()
        && isAbsent(path, run.settings().storages())
        && wasRead(path, true, run);
  }

  private static boolean wasRead(String path, boolean mayBeEmpty, PlannedRun run)
      throws IOException {
    boolean read = false;
    for (DatedOutput output : run.datedOutputs().keySet()) {
      for (Manifest manifest : replacedBy(output, run.period(), run.settings().storages())) {
        InputState state = filesRead(manifest).get(path);
        read |= !mayBeEmpty || (state != null && !state.files().files().isEmpty());
      }
    }
    return read;
  }

  /** A period's manifest or, if it has none, those of the hours, say, that it would replace. */
  private static List<Manifest> replacedBy(DatedOutput output, TimePeriod period, Storages storages)
      throws IOException {
    Optional<Manifest> own = manifest(output, period, storages);
    String path = output.path(period);
    return own.isPresent() || !output.shared()
        ? own.stream().toList()
        : Periods.overlappedBy(storages.of(path), path, period);
  }

  /** The builds of an output and of its intermediates. */
  static List<Build> builds(Manifest manifest) {
    List<Build> builds = new ArrayList<>(manifest.upstream());
    builds.add(manifest.build());
    return builds;
  }

  /** The files behind an output and its intermediates, by their paths as declared. */
  private static Map<String, InputState> filesRead(Manifest manifest) {
    Map<String, InputState> read = new HashMap<>();
    for (Build build : builds(manifest)) {
      for (InputState input : build.inputs()) {
        if (input.kind() == InputState.Kind.FILES) {
          read.put(input.name(), input);
        }
      }
    }
    return read;
  }

  static boolean isAbsent(String path, Storages storages) throws IOException {
    return InputListing.list(storages.of(path), path, true).files().isEmpty();
  }

  private static Optional<Manifest> manifest(
      DatedOutput output, TimePeriod period, Storages storages) throws IOException {
    String path = output.path(period);
    try {
      Optional<Manifest> own = Periods.manifest(storages.of(path), path, period.toString());
      return own.isPresent() || output.shared()
          ? own
          : Periods.manifest(storages.of(path), path, "");
    } catch (ManifestException damaged) {
      return Optional.empty(); // The period's own run deals with that.
    }
  }

  /** The earliest period that has a manifest, in the unit and zone of {@code like}. */
  private static Optional<TimePeriod> first(DatedOutput output, TimePeriod like, Storage storage)
      throws IOException {
    TimePath dated = TimePath.of(output.pattern());
    NavigableMap<LocalDateTime, String> paths = new TreeMap<>();
    if (dated == null) {
      paths.put(LocalDateTime.MIN, output.pattern());
    } else {
      for (String rest : matches(storage, dated.undatedFolder(), dated.names())) {
        LocalDateTime time = dated.timeOf(rest);
        if (time != null) {
          paths.put(time, dated.undatedFolder() + rest);
        }
      }
    }
    for (Map.Entry<LocalDateTime, String> path : paths.entrySet()) {
      NavigableSet<LocalDateTime> starts = new TreeSet<>();
      for (String label : Periods.built(storage, path.getValue())) {
        if (!label.isEmpty() || !output.shared()) {
          starts.add(
              label.isEmpty()
                  ? path.getKey()
                  : TimePeriod.parse(label, ZoneOffset.UTC).start().toLocalDateTime());
        }
      }
      if (!starts.isEmpty()) {
        return Optional.of(
            TimePeriod.containing(
                starts.first().atZone(like.zone()).toInstant(), like.unit(), like.zone()));
      }
    }
    return Optional.empty();
  }

  /**
   * The paths under a folder whose names match, level by level. An output counts even if only its
   * manifest is left.
   */
  private static Set<String> matches(Storage storage, String folder, List<Pattern> names)
      throws IOException {
    Set<String> found = new HashSet<>();
    String listed = folder.isEmpty() ? "." : folder;
    if (storage.stat(listed).filter(entry -> !entry.isFile()).isEmpty()) {
      return found;
    }
    for (FileEntry entry : storage.list(listed)) {
      String name = entry.name();
      if (name.length() > 5 && name.startsWith(".") && name.endsWith(".tap")) {
        name = name.substring(1, name.length() - ".tap".length());
      }
      if (!names.get(0).matcher(name).matches()) {
        continue;
      }
      if (names.size() == 1) {
        found.add(name);
      } else {
        for (String rest : matches(storage, folder + name + "/", names.subList(1, names.size()))) {
          found.add(name + "/" + rest);
        }
      }
    }
    return found;
  }
}
