package tap.internal.plan;

import java.io.IOException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.TimePeriod;
import tap.internal.files.FileSource;
import tap.internal.files.InputListing;
import tap.internal.files.KnownTypes;
import tap.internal.storage.Storages;
import tap.internal.time.TimePath;
import tap.type.RecordType;

/**
 * Where the pipes of one run are: replaced, with dates filled in, and intercepted, in that order.
 *
 * @param period null in a pipeline without dates
 */
public record PipeLocator(
    @Nullable TimePeriod period,
    Replacements replacements,
    Interception interception,
    Storages storages,
    KnownTypes types) {

  /** Locates pipes outside any run: paths mean what they say, and a date is any date. */
  public static PipeLocator asDeclared(Storages storages) {
    return new PipeLocator(
        null, new Replacements(), Interception.NONE, storages, new KnownTypes(storages));
  }

  /**
   * Where a pipe is in this run.
   *
   * @throws IllegalArgumentException if the declared location is a mistake
   */
  Location locate(PipeSpec declared) {
    PipeSpec pipe = replacements.of(declared);
    Location location = pipe.location();
    if (pipe.historyOf != null) {
      location = history(pipe, pipe.historyOf);
    } else if (location instanceof Location.Files files) {
      boolean written = !declared.producers.isEmpty();
      location = files.at(written ? List.of(outputPath(pipe, files)) : inputPaths(pipe, files));
    }
    return interception.locate(declared, location);
  }

  private String outputPath(PipeSpec pipe, Location.Files files) {
    if (spans(pipe) || pipe.marker != null || pipe.pathZone != null || !pipe.lateBy.isZero()) {
      throw new IllegalArgumentException(
          "it is an output, and only an input can have span(...), waitFor(...), pathZone(...) or"
              + " lateBy(...). To read an output's other periods, use history(...)");
    }
    TimePath dated = TimePath.of(files.path());
    if (dated == null || period == null) {
      return interception.path(files.path());
    }
    String path = dated.path(period);
    String unit = TimePath.word(period.unit());
    if (dated.unit() == ChronoUnit.HOURS && period.unit() != ChronoUnit.HOURS) {
      throw new IllegalArgumentException(
          "it names the hour, but the pipeline runs by the " + unit + ". Take HH out of its path");
    }
    if (!dated.tellsApart(period.unit()) && !isPartitioned(files)) {
      throw new IllegalArgumentException(
          "the pipeline runs by the %s, so each run would replace the one before. Name the %s in this path"
              .formatted(unit, unit));
    }
    return interception.path(path);
  }

  private List<String> inputPaths(PipeSpec pipe, Location.Files files) {
    if (TimePath.of(files.path()) == null
        && (spans(pipe) || pipe.pathZone != null || !pipe.lateBy.isZero())) {
      String given =
          spans(pipe) ? "spans periods" : pipe.pathZone != null ? "has a pathZone" : "has lateBy";
      throw new IllegalArgumentException(
          "it " + given + ", but its path has no date pattern such as {yyyy-MM-dd}");
    }
    return paths(pipe, pipe.firstPeriod, pipe.lastPeriod, pipe.lateBy);
  }

  /** The paths of an input for some periods, counted from the run's. */
  List<String> paths(PipeSpec pipe, int first, int last, Duration grace) {
    TimePath dated = TimePath.of(pipe.path);
    if (dated == null || period == null) {
      return List.of(interception.path(Objects.requireNonNull(pipe.path)));
    }
    ZoneId zone = pipe.pathZone == null ? period.zone() : pipe.pathZone;
    List<String> paths = new ArrayList<>();
    for (String path :
        dated.paths(
            period.plus(first).start().withZoneSameInstant(zone),
            period.plus(last).end().plus(grace))) {
      paths.add(interception.path(path));
    }
    return paths;
  }

  private Location history(PipeSpec pipe, PipeSpec output) {
    PipeSpec stored = replacements.of(output);
    if (!(stored.location() instanceof Location.Files files)
        || (TimePath.of(files.path()) == null && !isPartitioned(files))) {
      throw new IllegalArgumentException(
          "that pipe does not keep its periods apart. Put a date pattern such as {yyyy-MM-dd} in its"
              + " path, or use partitionBy");
    }
    DatedOutput dated = datedOutput(output);
    if (dated == null) {
      return files.at(List.of(interception.path(files.path())));
    }
    return periodsOf(
        dated, pipe, files, files.allowEmpty() || pipe.allowEmpty || !output.producers.isEmpty());
  }

  /** The location of those periods of an output that a pipe spans. */
  Location.Files periodsOf(
      DatedOutput output, PipeSpec pipe, Location.Files files, boolean allowEmpty) {
    List<TimePeriod> periods = periods(pipe.firstPeriod, pipe.lastPeriod);
    Set<String> paths = new LinkedHashSet<>();
    for (TimePeriod each : periods) {
      paths.add(output.path(each));
    }
    return files.reading(List.copyOf(paths), output.shared() ? periods : List.of(), allowEmpty);
  }

  /** Some periods, counted from the run's. */
  List<TimePeriod> periods(int first, int last) {
    List<TimePeriod> periods = new ArrayList<>();
    for (int i = first; i <= last; i++) {
      periods.add(
          i == first ? Objects.requireNonNull(period).plus(i) : periods.get(i - first - 1).plus(1));
    }
    return List.copyOf(periods);
  }

  /** How an output keeps its periods apart; null if it does not, or the run has no period. */
  @Nullable DatedOutput datedOutput(PipeSpec output) {
    if (period == null || !(replacements.find(output).location() instanceof Location.Files files)) {
      return null;
    }
    TimePath dated = TimePath.of(files.path());
    boolean apart = dated != null && dated.tellsApart(period.unit());
    return apart || isPartitioned(files)
        ? new DatedOutput(interception.path(files.path()), !apart)
        : null;
  }

  private static boolean spans(PipeSpec pipe) {
    return pipe.firstPeriod != 0 || pipe.lastPeriod != 0;
  }

  private static boolean isPartitioned(Location.Files files) {
    return files.partitionFields() != null;
  }

  /** The type that the user gave a pipe, or else its replacement. */
  @Nullable RecordType<?> givenType(PipeSpec declared) {
    return declared.type != null ? declared.type : replacements.find(declared).type;
  }

  /**
   * The type that existing files declare in their header, for a pipe that has no other; if {@code
   * generic}, as Avro's generic records.
   */
  RecordType<?> typeOf(Location.Files files, boolean generic) throws IOException {
    String path = files.paths().get(files.paths().size() - 1);
    TimePath dated = TimePath.of(path);
    path = dated == null ? path : dated.asGlob();
    InputListing listing = InputListing.list(storages.of(path), path, false);
    FileSource<?> source = new FileSource<>(listing, files.format(), storages);
    return generic ? source.genericType(types) : source.recordType(types);
  }

  /**
   * The work folder that lies beside the first of these outputs to have a path, above any date in
   * it, so that all periods and every {@code read} agree on one. Null if none has a path.
   */
  public @Nullable String workDir(String pipeline, List<PipeSpec> outputs) {
    for (PipeSpec output : outputs) {
      if (replacements.of(output).location() instanceof Location.Files files) {
        TimePath dated = TimePath.of(files.path());
        String path = dated == null ? files.path() : dated.undatedPrefix() + "date";
        return interception.path(DefaultWorkFolder.beside(path, pipeline));
      }
    }
    return null;
  }
}
