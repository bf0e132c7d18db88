package tap.internal.build;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tap.format.Format;
import tap.format.Source;
import tap.format.WriteContext;
import tap.internal.build.manifest.Build;
import tap.internal.build.sink.Delivery;
import tap.internal.build.work.OutputLocations;
import tap.internal.build.work.Scratch;
import tap.internal.commit.Committer;
import tap.internal.commit.Inspection;
import tap.internal.commit.OutputLocation;
import tap.internal.commit.Staging;
import tap.internal.files.FileSource;
import tap.internal.files.FormatChoice;
import tap.internal.files.InputListing;
import tap.internal.files.PartFiles;
import tap.internal.format.Compression;
import tap.internal.plan.Dataset;
import tap.internal.plan.Location;
import tap.internal.plan.Stage;
import tap.internal.plan.Step;
import tap.internal.plan.Timing;
import tap.internal.storage.Storages;
import tap.spi.FileEntry;

/** Gives a stage's {@link Delivery} the stored rows, and the engine. */
final class SinkHost implements Delivery.Host {
  private final RunContext context;
  private final Stage stage;
  private final List<OutputLocation> places;
  private final List<Inspection> stored;

  SinkHost(RunContext context, Stage stage, List<OutputLocation> places, List<Inspection> stored) {
    this.context = context;
    this.stage = stage;
    this.places = places;
    this.stored = stored;
  }

  @Override
  public <T> Source<T> rows(int output) throws IOException {
    context.locks().check(places);
    OutputLocation place = places.get(output);
    InputListing files = Sources.listing(place, place.path(), stored.get(output).files());
    return new FileSource<>(
        files,
        OutputLocations.format(stage.outputs().get(output)).format(),
        context.settings().storages());
  }

  @Override
  public List<byte[]> writeInTasks(int output, Format format, WriteContext counts)
      throws IOException, InterruptedException {
    Dataset target = stage.outputs().get(output);
    Dataset rows =
        new Dataset(
            target.name(),
            target.type(),
            new Location.Intermediate(),
            Set.of(),
            false,
            Timing.NONE);
    Step copy =
        new Step(
            stage.name(),
            stage.site(),
            List.of(new Step.Input(rows, null)),
            null,
            List.of(target),
            List.of(),
            List.of(),
            Map.of(),
            List.of(),
            null,
            false,
            List.of(),
            -1,
            null);
    Staging staging = Committer.stage(places.get(output), Build.newId());
    Storages storages = context.settings().storages();
    PartFiles<?> parts =
        new PartFiles<>(
            storages,
            staging.parts(),
            target.type(),
            new FormatChoice(format, Compression.NONE, false, false),
            null);
    try {
      context
          .execute(
              new Stage(stage.name(), List.of(copy)),
              List.of(),
              Map.of(rows, rows(output)),
              Map.of(target, parts),
              staging.between(),
              Map.of(),
              null)
          .counters()
          .forEach(counts::count);
      List<byte[]> receipts = new ArrayList<>();
      for (FileEntry part : parts.list()) {
        receipts.add(storages.of(part.path()).readAll(part.path()));
      }
      context.locks().check(places);
      return receipts;
    } finally {
      staging.discard();
    }
  }

  @Override
  public Scratch scratch() {
    return context.scratch();
  }

  @Override
  public int threads() {
    return context.settings().threads();
  }

  @Override
  public long splitBytes() {
    return context.settings().splitBytes();
  }
}
