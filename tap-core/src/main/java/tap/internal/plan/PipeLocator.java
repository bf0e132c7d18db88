package tap.internal.plan;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.TimePeriod;
import tap.internal.files.FileSource;
import tap.internal.files.InputListing;
import tap.internal.files.KnownTypes;
import tap.internal.storage.PathNames;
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
    if (dated == null || period == null) {
      if (spans && dated == null) {
        throw new IllegalArgumentException(
            "it spans periods, but its path has no date pattern such as {yyyy-MM-dd}");
      }
      return List.of(path);
    }
    List<String> paths = dated.paths(period.plus(pipe.firstPeriod), period.plus(pipe.lastPeriod));
    String unit = TimePath.word(period.unit());
    if (written && paths.size() > 1) {
      throw new IllegalArgumentException(
          "it names the hour, but the pipeline runs by the day. Take HH out of its path");
    }
    if (written && !dated.tellsApart(period.unit()) && pipe.partitionField == null) {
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
