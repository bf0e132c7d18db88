package tap.internal.build;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.format.Sink;
import tap.internal.commit.OutputLocation;
import tap.internal.commit.OutputLocation.Shape;
import tap.internal.files.FormatChoice;
import tap.internal.plan.Dataset;
import tap.internal.plan.Location;
import tap.internal.plan.Stage;
import tap.internal.storage.Checksum64;
import tap.internal.storage.PathNames;
import tap.spi.Storage;

/** Decides where each output of a plan is kept. */
final class Places {
  /** In a dated run, separates an intermediate's name from a digest of the paths it comes from. */
  static final char DATED = '@';

  /** Marks the name of the rows staged for a sink. */
  static final String SINK = "+sink-";

  private final RunContext context;
  private final Map<Dataset, String> origins = new HashMap<>();

  Places(RunContext context) {
    this.context = context;
  }

  /** Returns what the names of this pipeline's intermediates start with. */
  static String prefix(RunContext context) {
    return WorkFolder.safe(context.plan().name()) + ".";
  }

  /** Returns how an output is written. */
  static FormatChoice format(Dataset output) {
    return output.location() instanceof Location.Files files
        ? FormatChoice.forOutput(files.path(), files.format())
        : FormatChoice.forOutput("intermediate", null);
  }

  Map<Stage, List<OutputLocation>> ofStages() throws IOException {
    Map<Stage, List<OutputLocation>> places = new HashMap<>();
    Map<String, OutputLocation> byPath = new HashMap<>();
    for (Stage stage : context.plan().stages()) {
      String origin = context.settings().period().isEmpty() ? "" : origin(stage);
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
    if (!place.storage().renamesAtomically()) {
      throw new IOException(
          "Tap cannot publish "
              + place.path()
              + " whole, because that store has no atomic rename. Write to HDFS or a local folder,"
              + " and copy the result.");
    }
  }

  /** Dates that read different paths keep different intermediates, and share the others. */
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
      }
    }
    return DATED + sum.hex();
  }

  private String fromWorkFolder(String path) {
    String work = context.work().path();
    return path.startsWith("/") && work.startsWith("/") ? PathNames.relative(work, path) : path;
  }

  private OutputLocation place(Stage stage, Dataset output, String origin) throws IOException {
    if (output.location() instanceof Location.Files files) {
      Shape shape =
          files.partitionField() != null
              ? Shape.PARTITIONED
              : format(output).oneFile() ? Shape.FILE : Shape.FOLDER;
      Storage storage = context.settings().storages().of(files.path());
      return OutputLocation.of(
          storage, files.path(), files.path(), shape, context.settings().period());
    }
    int index = stage.outputs().indexOf(output);
    Sink<?> sink = Sinks.sinkOf(output);
    String name =
        prefix(context)
            + WorkFolder.safe(stage.name())
            + (index == 0 ? "" : "." + index)
            + (sink == null ? "" : SINK + new Checksum64().add(sink.describe()).hex())
            + origin;
    String path = PathNames.child(context.work().intermediates(), name);
    return OutputLocation.of(context.work().storage(), path, path, Shape.INTERMEDIATE, "");
  }
}
