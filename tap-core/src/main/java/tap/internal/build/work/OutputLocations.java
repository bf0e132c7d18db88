package tap.internal.build.work;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.TimePeriod;
import tap.format.Sink;
import tap.internal.commit.OutputLocation;
import tap.internal.commit.OutputLocation.Shape;
import tap.internal.files.BlockFormat;
import tap.internal.files.FormatChoice;
import tap.internal.plan.Dataset;
import tap.internal.plan.Location;
import tap.internal.plan.Plan;
import tap.internal.plan.Stage;
import tap.internal.storage.Checksum64;
import tap.internal.storage.PathNames;
import tap.internal.storage.Storages;
import tap.spi.Storage;

/** Decides where each output of a plan is kept. */
public final class OutputLocations {
  /** Ends the name of the folder that holds one intermediate of all dated runs. */
  static final String DATED = "@";

  /** Marks the name of the rows staged for a sink. */
  static final String SINK = "+sink-";

  private final Plan plan;
  private final WorkFolder work;
  private final Storages storages;
  private final @Nullable TimePeriod period;
  private final Map<Dataset, String> origins = new HashMap<>();

  /** Takes a plan, and the period that it is run for. */
  public OutputLocations(
      Plan plan, WorkFolder work, Storages storages, @Nullable TimePeriod period) {
    this.plan = plan;
    this.work = work;
    this.storages = storages;
    this.period = period;
  }

  /** Returns what the names of this pipeline's intermediates start with. */
  static String prefix(Plan plan) {
    return WorkFolder.safe(plan.name()) + ".";
  }

  /** Returns the sink that an output goes to, if any. */
  public static @Nullable Sink<?> sinkOf(Dataset output) {
    return output.location() instanceof Location.External external ? external.sink() : null;
  }

  /** Returns how an output is written. */
  public static FormatChoice format(Dataset output) {
    return output.location() instanceof Location.Files files
        ? FormatChoice.forOutput(files.path(), files.format())
        : BlockFormat.PARTS;
  }

  public Map<Stage, List<OutputLocation>> ofStages() throws IOException {
    Map<Stage, List<OutputLocation>> places = new HashMap<>();
    Map<String, OutputLocation> byPath = new HashMap<>();
    for (Stage stage : plan.stages()) {
      String origin = period == null ? "" : origin(stage);
      List<OutputLocation> outputs = new ArrayList<>();
      for (Dataset output : stage.outputs()) {
        origins.put(output, origin);
        OutputLocation place = place(stage, output, origin);
        check(place, byPath.put(place.path(), place));
        outputs.add(place);
      }
      places.put(stage, outputs);
    }
    return places;
  }

  private static void check(OutputLocation place, @Nullable OutputLocation same)
      throws IOException {
    if (same != null) {
      throw new IOException(
          "The outputs "
              + same.label()
              + " and "
              + place.label()
              + " are both "
              + place.path()
              + ". Give each its own path.");
    }
    if (!place.storage().renamesAtomically() && !place.storage().isObjectStore()) {
      throw new IOException(
          "Tap cannot publish "
              + place.path()
              + " whole, because that store has no atomic rename. Write to HDFS or a local folder,"
              + " and copy the result.");
    }
  }

  /**
   * Periods that read different paths or sources keep different intermediates, and share the
   * others. The rows for a sink are each period's own, since their manifest is all that vouches for
   * the sink.
   */
  private String origin(Stage stage) {
    Checksum64 sum = new Checksum64();
    for (Dataset input : stage.inputs()) {
      String upstream = origins.get(input);
      if (upstream != null) {
        sum.add(upstream);
      } else if (input.location() instanceof Location.Files files) {
        for (String path : files.paths()) {
          sum.add(fromWorkFolder(path));
        }
        sum.add(files.periods().toString());
      } else if (input.location() instanceof Location.External external
          && external.source() != null) {
        sum.add(external.source().describe());
      }
    }
    for (Dataset output : stage.outputs()) {
      if (sinkOf(output) != null) {
        sum.add(String.valueOf(period));
      }
    }
    return DATED + "/" + sum.hex();
  }

  private String fromWorkFolder(String path) {
    return path.startsWith("/") && work.path().startsWith("/")
        ? PathNames.relative(work.path(), path)
        : path;
  }

  private OutputLocation place(Stage stage, Dataset output, String origin) throws IOException {
    if (output.location() instanceof Location.Files files) {
      Shape shape =
          files.partitionFields() != null
              ? Shape.PARTITIONED
              : format(output).oneFile() ? Shape.FILE : Shape.FOLDER;
      Storage storage = storages.of(files.path());
      return OutputLocation.of(storage, files.path(), files.path(), shape, period);
    }
    int index = stage.outputs().indexOf(output);
    Sink<?> sink = sinkOf(output);
    String name =
        prefix(plan)
            + WorkFolder.safe(stage.name())
            + (index == 0 ? "" : "." + index)
            + (sink == null ? "" : SINK + new Checksum64().add(sink.describe()).hex())
            + origin;
    String path = PathNames.child(work.intermediates(), name);
    return OutputLocation.of(work.storage(), path, path, Shape.INTERMEDIATE, null);
  }
}
