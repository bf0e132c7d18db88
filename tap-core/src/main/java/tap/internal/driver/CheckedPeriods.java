package tap.internal.driver;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tap.TimePeriod;
import tap.internal.build.PhaseResult;
import tap.internal.build.manifest.Build;
import tap.internal.build.manifest.FileState;
import tap.internal.build.manifest.InputState;
import tap.internal.build.manifest.Manifest;
import tap.internal.build.manifest.Tally;
import tap.internal.build.resolve.Definition;
import tap.internal.commit.Periods;
import tap.internal.files.InputListing;
import tap.internal.plan.Dataset;
import tap.internal.plan.DatedOutput;
import tap.internal.plan.Location;
import tap.internal.plan.Stage;
import tap.internal.plan.Timing;
import tap.internal.report.RunSummary;
import tap.internal.storage.Checksum64;
import tap.internal.storage.PathNames;
import tap.internal.storage.Storages;
import tap.spi.FileEntry;
import tap.spi.Storage;

/**
 * Remembers which periods were up to date, so that a long history is checked by the stamps of its
 * files. One instance serves the earlier periods of tables that build on themselves, and another
 * the periods of backfills.
 *
 * <p>All entries are written by one run, and so for one program. A later run first checks one of
 * them in full. If that period is up to date and its manifest is untouched, then the code, the
 * settings and the undated inputs are still the same, and any other entry holds as long as its own
 * files are untouched. A declaration that asks for its period may differ from period to period in
 * any way, so there the code of {@code define} must be unchanged too, and must not reach outside.
 */
final class CheckedPeriods {
  /** A shorter history is as quickly checked in full. */
  static final int FEWEST = 8;

  /** Some paths, and a checksum of the sizes, times and inodes of their files. */
  record Stamp(List<String> paths, long sum) {}

  /**
   * One period that was up to date.
   *
   * @param chain the outputs that the entry is for
   * @param covered those, and the dated outputs that they are made from
   * @param needs the earlier periods that were read for them
   * @param opened the state of each file that their code opened itself, and of each connector
   * @param tallies what each phase counted, by its name
   */
  record Entry(
      TimePeriod period,
      Set<DatedOutput> chain,
      Set<DatedOutput> covered,
      Map<DatedOutput, List<TimePeriod>> needs,
      List<String> opened,
      Stamp inputs,
      Stamp outputs,
      Map<String, Tally> tallies) {}

  /** What was seen of a period before it ran. */
  record Before(PlannedRun part, Set<DatedOutput> chain, Stamp inputs) {}

  private final String name;
  private final Declarations declarations;
  private final Map<TimePeriod, Entry> current = new LinkedHashMap<>();
  private final Map<String, Long> inputSums = new HashMap<>();
  private @Nullable Map<TimePeriod, Entry> stored;
  private @Nullable Entry proof;
  private @Nullable PlannedRun home;
  private boolean changed;

  /** {@code name} starts the name of the file that holds the entries. */
  CheckedPeriods(String name, Declarations declarations) {
    this.name = name;
    this.declarations = declarations;
  }

  /** The entry for some outputs of a period, if there is one and its files are untouched. */
  @Nullable Entry find(TimePeriod period, Set<DatedOutput> outputs, PlannedRun reader)
      throws IOException {
    if (reader.settings().verify()) {
      return null;
    }
    if (stored == null) {
      home = reader;
      stored = CheckedPeriodsFile.read(name, reader, declarations);
    }
    Entry entry = stored.get(period);
    Storages storages = reader.settings().storages();
    return entry != null
            && outputs.containsAll(entry.chain())
            && entry.covered().containsAll(outputs)
            && stamp(entry.inputs().paths(), storages, inputSums).sum() == entry.inputs().sum()
            && stamp(entry.outputs().paths(), storages, new HashMap<>()).sum()
                == entry.outputs().sum()
        ? entry
        : null;
  }

  /** Whether an entry like this one has been checked in full. */
  boolean isProven(Entry entry) {
    return proof != null
        && proof.chain().containsAll(entry.chain())
        && proof.opened().equals(entry.opened());
  }

  /** Notes that an entry's period has been checked in full, and is up to date. */
  void prove(Entry entry) {
    proof = entry;
  }

  /** Keeps an entry that still holds. */
  void keep(Entry entry) {
    current.put(entry.period(), entry);
  }

  /** As {@link #before}, for those outputs of a run that build on their own earlier periods. */
  static @Nullable Before beforeChain(PlannedRun run, Ledger ledger) throws IOException {
    Map<DatedOutput, Dataset> outputs = run.datedOutputs();
    Map<DatedOutput, Dataset> chain = new HashMap<>();
    for (DatedOutput read : run.needs().keySet()) {
      Dataset output = outputs.get(read);
      if (output != null && run.only(List.of(output)).needs().containsKey(read)) {
        chain.put(read, output);
      }
    }
    return chain.isEmpty() ? null : before(run.only(chain.values()), chain.keySet(), ledger);
  }

  /** Looks at the inputs of a period that is about to run. Null if no entry could stand for it. */
  static @Nullable Before before(PlannedRun part, Set<DatedOutput> chain, Ledger ledger)
      throws IOException {
    if (part.settings().dryRun() || part.settings().verify()) {
      return null;
    }
    List<String> paths = new ArrayList<>();
    for (Dataset input : part.inputs()) {
      Timing timing = input.timing();
      if (timing.readsAllPeriods()
          || (input.location() instanceof Location.External && part.settings().periodCaptured())) {
        return null;
      }
      // The periods of its own outputs have entries of their own, but for those before the first.
      boolean own = !timing.earlier().isEmpty();
      for (Map.Entry<DatedOutput, List<TimePeriod>> read : timing.earlier().entrySet()) {
        own &= read.getKey().shared() || ledger.fate(read.getKey(), read.getValue().get(0)) != null;
      }
      if (!own && timing.after().isEmpty() && input.location() instanceof Location.Files files) {
        paths.addAll(files.paths());
      }
    }
    return new Before(
        part, Set.copyOf(chain), stamp(paths, part.settings().storages(), new HashMap<>()));
  }

  /** Makes the entry of a period that has just been found, or brought, up to date. */
  void add(Before before, RunSummary run) throws IOException {
    PlannedRun part = before.part();
    Storages storages = part.settings().storages();
    Map<String, String> opened = new TreeMap<>();
    List<String> written = new ArrayList<>();
    for (Stage stage : part.plan().stages()) {
      for (Dataset output : stage.outputs()) {
        if (output.location() instanceof Location.Files files) {
          Storage storage = storages.of(files.path());
          String label = part.period().toString();
          label = Periods.isBuilt(storage, files.path(), label) ? label : "";
          Manifest manifest = Periods.manifest(storage, files.path(), label).orElse(null);
          if (manifest == null) {
            return;
          }
          written.add(Periods.manifestPath(storage, files.path(), label));
          for (FileState file : manifest.files()) {
            written.add(PathNames.child(files.path(), file.name()));
          }
          if (label.isEmpty() && !written.contains(files.path())) {
            written.add(files.path()); // Shows a file that has been added.
          }
          // These may change while one run is writing its entries.
          for (Build build : BuiltPeriods.builds(manifest)) {
            if (Definition.doubtAbout(build).isPresent()) {
              return;
            }
            for (InputState input : build.inputs()) {
              if (input.kind() == InputState.Kind.FILES || input.kind() == InputState.Kind.SOURCE) {
                opened.merge(input.name(), input.version() + input.files().stamp(), String::concat);
              }
            }
          }
        }
      }
    }
    for (Dataset input : part.inputs()) {
      if (input.location() instanceof Location.Files files) {
        files.paths().forEach(opened::remove);
      }
    }
    Map<String, Tally> tallies = new HashMap<>();
    for (PhaseResult phase : run.phases()) {
      tallies.put(phase.name(), phase.tally());
    }
    keep(
        new Entry(
            part.period(),
            before.chain(),
            part.datedOutputs().keySet(),
            part.needs(),
            opened.entrySet().stream().map(Object::toString).toList(),
            before.inputs(),
            stamp(written, storages, new HashMap<>()),
            tallies));
    home = part;
    changed = true;
  }

  private static Stamp stamp(List<String> paths, Storages storages, Map<String, Long> known)
      throws IOException {
    long total = 0;
    for (String path : paths) {
      Long sum = known.get(path);
      if (sum == null) {
        Storage storage = storages.of(path);
        FileEntry named = storage.stat(path).orElse(null);
        sum = 0L;
        for (FileEntry file :
            named != null && named.isFile()
                ? List.of(named)
                : InputListing.list(storage, path, true).files()) {
          ByteBuffer facts = ByteBuffer.allocate(5 * Long.BYTES).putLong(sum);
          facts
              .putLong(file.size())
              .putLong(file.modified())
              .putLong(file.changed())
              .putLong(file.inode());
          sum = new Checksum64().add(facts.flip()).add(file.path()).add(file.version()).value();
        }
        known.put(path, sum);
      }
      total = 31 * total + sum;
    }
    return new Stamp(paths, total);
  }

  /** Stores the entries that hold now, in place of all others. A failure costs only time. */
  void save() {
    PlannedRun run = home;
    String program =
        run == null || !changed || current.size() < FEWEST ? null : declarations.digest(run);
    if (run == null || program == null) {
      return;
    }
    CheckedPeriodsFile.write(name, run, program, current.values());
  }
}
