package tap.internal.cli;

import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.format.Format;
import tap.internal.declare.PipeSpec;
import tap.internal.declare.Surroundings;
import tap.internal.files.FileSource;
import tap.internal.files.InputListing;
import tap.internal.files.KnownTypes;
import tap.internal.plan.Location;
import tap.internal.storage.PathNames;
import tap.internal.storage.Storages;
import tap.internal.time.Slot;
import tap.internal.time.TimePath;
import tap.type.RecordType;

/**
 * Where the pipes of one run are: replaced, with dates filled in, and intercepted, in that order.
 *
 * @param slot null in a pipeline without dates
 */
public record RunSurroundings(
    @Nullable Slot slot,
    Replacements replacements,
    Interception interception,
    Storages storages,
    KnownTypes types)
    implements Surroundings {

  @Override
  public Location locate(PipeSpec declared) {
    PipeSpec pipe = replacements.of(declared);
    Location location = pipe.location();
    if (location instanceof Location.Files files) {
      List<String> paths = new ArrayList<>();
      for (String path : paths(pipe, files.path(), !declared.producers.isEmpty())) {
        paths.add(interception.path(path));
      }
      location =
          new Location.Files(
              List.copyOf(paths),
              files.format(),
              files.allowEmpty(),
              files.partitionField(),
              files.marker());
    }
    return interception.locate(declared, location);
  }

  private List<String> paths(PipeSpec pipe, String path, boolean written) {
    TimePath dated = TimePath.of(path);
    boolean spans = pipe.firstPeriod != 0 || pipe.lastPeriod != 0;
    if (written && (spans || pipe.marker != null)) {
      throw new IllegalArgumentException(
          "it is an output, and only an input can have span(...) or waitFor(...)");
    }
    if (dated == null || slot == null) {
      if (spans && dated == null) {
        throw new IllegalArgumentException(
            "it spans periods, but its path has no date pattern such as {yyyy-MM-dd}");
      }
      return List.of(path);
    }
    List<String> paths = dated.paths(slot.plus(pipe.firstPeriod), slot.plus(pipe.lastPeriod));
    String unit = slot.unit() == ChronoUnit.DAYS ? "day" : "hour";
    if (written && paths.size() > 1) {
      throw new IllegalArgumentException(
          "it names the hour, but the pipeline runs by the day. Take HH out of its path");
    }
    if (written && !dated.tellsApart(slot.unit()) && pipe.partitionField == null) {
      throw new IllegalArgumentException(
          "the pipeline runs by the "
              + unit
              + ", so each run would replace the one before. Name"
              + " the "
              + unit
              + " in this path");
    }
    return paths;
  }

  @Override
  public RecordType<?> typeOf(Location.Files files, boolean generic) throws IOException {
    return typeOf(
        files.paths().get(files.paths().size() - 1), files.format(), generic, storages, types);
  }

  /** The type that the files at a path declare. */
  public static RecordType<?> typeOf(
      String path, @Nullable Format format, boolean generic, Storages storages, KnownTypes types)
      throws IOException {
    InputListing listing = InputListing.list(storages.of(path), path, false);
    FileSource<?> source = new FileSource<>(listing, format, storages);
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
        return interception.path(
            PathNames.child(PathNames.parent(path), ".tap/" + folderName(pipeline)));
      }
    }
    return null;
  }

  private static String folderName(String pipeline) {
    StringBuilder name = new StringBuilder();
    for (int i = 0; i < pipeline.length(); i++) {
      char c = pipeline.charAt(i);
      boolean plain = c < 128 && (Character.isLetterOrDigit(c) || c == '-' || c == '_');
      name.append(plain ? String.valueOf(c) : "%" + Integer.toHexString(c));
    }
    return name.toString();
  }
}
