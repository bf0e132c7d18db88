package tap.internal.driver;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import tap.TimePeriod;
import tap.internal.build.Settings;
import tap.internal.build.manifest.Tally;
import tap.internal.build.work.WorkFolder;
import tap.internal.driver.CheckedPeriods.Entry;
import tap.internal.driver.CheckedPeriods.Stamp;
import tap.internal.plan.DatedOutput;
import tap.internal.storage.Checksum64;
import tap.internal.storage.PathNames;
import tap.spi.Storage;

/**
 * The entries of {@link CheckedPeriods} in the work folder's cache, under gzip for the checksum. A
 * file that cannot be read or written costs only time.
 */
final class CheckedPeriodsFile {
  private static final String FORMAT = "3 ";

  private CheckedPeriodsFile() {}

  private static String path(String kind, PlannedRun run) {
    Settings settings = run.settings();
    String name =
        new Checksum64()
            .add(run.plan().name())
            .add(run.period().unit().name())
            .add(run.period().zone().getId())
            .hex();
    return PathNames.child(
        new WorkFolder(run.plan(), settings.workDir(), settings.storages()).cache(),
        kind + "-" + name);
  }

  /**
   * Code may ask for a setting in one period alone, so checking another would not show a change.
   */
  private static String header(PlannedRun run) {
    Map<String, String> settings = new TreeMap<>(run.settings().properties());
    settings.remove(TimePeriod.SETTING);
    Checksum64 sum = new Checksum64();
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      sum.add(setting.getKey()).add(setting.getValue());
    }
    return FORMAT + sum.hex();
  }

  static void write(String kind, PlannedRun run, String program, Collection<Entry> entries) {
    String file = path(kind, run);
    String draft = file + "-" + UUID.randomUUID();
    try {
      Storage storage = run.settings().storages().of(file);
      storage.createFolder(PathNames.parent(file));
      try (DataOutputStream out =
          new DataOutputStream(
              new BufferedOutputStream(new GZIPOutputStream(storage.create(draft))))) {
        out.writeUTF(header(run) + program);
        out.writeInt(entries.size());
        for (Entry entry : entries) {
          write(entry, out);
        }
      }
      storage.rename(draft, file);
    } catch (IOException | UncheckedIOException e) {
      // The next run checks the periods in full.
    }
  }

  /** The stored entries, if they are those of this program. */
  static Map<TimePeriod, Entry> read(String kind, PlannedRun run, Declarations declarations) {
    Map<TimePeriod, Entry> entries = new HashMap<>();
    try {
      String file = path(kind, run);
      byte[] packed = run.settings().storages().of(file).readAll(file);
      byte[] bytes = new GZIPInputStream(new ByteArrayInputStream(packed)).readAllBytes();
      DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
      if (in.readUTF().equals(header(run) + declarations.digest(run))) {
        for (int left = in.readInt(); left > 0; left--) {
          Entry entry = read(in, run.period());
          entries.put(entry.period(), entry);
        }
      }
      return entries;
    } catch (IOException | UncheckedIOException absentOrDamaged) {
      return Map.of();
    }
  }

  private static void write(Entry entry, DataOutputStream out) throws IOException {
    out.writeLong(entry.period().start().toEpochSecond());
    Set<DatedOutput> all = new HashSet<>(entry.covered());
    all.addAll(entry.needs().keySet());
    out.writeInt(all.size());
    for (DatedOutput output : all) {
      out.writeUTF(output.pattern());
      out.writeBoolean(output.shared());
      out.writeBoolean(entry.chain().contains(output));
      out.writeBoolean(entry.covered().contains(output));
      List<TimePeriod> needs = entry.needs().getOrDefault(output, List.of());
      out.writeInt(needs.size());
      for (TimePeriod need : needs) {
        out.writeLong(need.start().toEpochSecond());
      }
    }
    write(entry.opened(), out);
    for (Stamp stamp : List.of(entry.inputs(), entry.outputs())) {
      write(stamp.paths(), out);
      out.writeLong(stamp.sum());
    }
    out.writeInt(entry.tallies().size());
    for (Map.Entry<String, Tally> phase : entry.tallies().entrySet()) {
      Tally tally = phase.getValue();
      out.writeUTF(phase.getKey());
      write(List.copyOf(tally.counters().keySet()), out);
      for (long count : tally.counters().values()) {
        out.writeLong(count);
      }
      for (long count :
          List.of(tally.recordsIn(), tally.recordsOut(), tally.bytesIn(), tally.bytesOut())) {
        out.writeLong(count);
      }
    }
  }

  private static Map<String, Tally> tallies(DataInputStream in) throws IOException {
    Map<String, Tally> tallies = new HashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      String phase = in.readUTF();
      Map<String, Long> counters = new HashMap<>();
      for (String counter : texts(in)) {
        counters.put(counter, in.readLong());
      }
      tallies.put(
          phase, new Tally(counters, in.readLong(), in.readLong(), in.readLong(), in.readLong()));
    }
    return tallies;
  }

  private static Entry read(DataInputStream in, TimePeriod like) throws IOException {
    TimePeriod period = period(in, like);
    Set<DatedOutput> chain = new HashSet<>();
    Set<DatedOutput> covered = new HashSet<>();
    Map<DatedOutput, List<TimePeriod>> needs = new HashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      DatedOutput output = new DatedOutput(in.readUTF(), in.readBoolean());
      if (in.readBoolean()) {
        chain.add(output);
      }
      if (in.readBoolean()) {
        covered.add(output);
      }
      List<TimePeriod> periods = new ArrayList<>();
      for (int more = in.readInt(); more > 0; more--) {
        periods.add(period(in, like));
      }
      needs.put(output, periods);
    }
    return new Entry(
        period,
        chain,
        covered,
        needs,
        texts(in),
        new Stamp(texts(in), in.readLong()),
        new Stamp(texts(in), in.readLong()),
        tallies(in));
  }

  private static TimePeriod period(DataInputStream in, TimePeriod like) throws IOException {
    return TimePeriod.containing(Instant.ofEpochSecond(in.readLong()), like.unit(), like.zone());
  }

  private static void write(List<String> texts, DataOutputStream out) throws IOException {
    out.writeInt(texts.size());
    for (String text : texts) {
      out.writeUTF(text);
    }
  }

  private static List<String> texts(DataInputStream in) throws IOException {
    List<String> texts = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      texts.add(in.readUTF());
    }
    return texts;
  }
}
