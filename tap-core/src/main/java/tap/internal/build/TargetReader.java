package tap.internal.build;

import java.io.Closeable;
import java.io.IOException;
import tap.format.FormatException;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.Source;
import tap.internal.build.resolve.ListedFiles;
import tap.internal.build.resolve.ReadWatch;
import tap.internal.build.work.OutputLocations;
import tap.internal.commit.OutputLocation;
import tap.internal.files.FileSource;
import tap.internal.files.InputListing;
import tap.internal.files.SplitsReader;
import tap.internal.plan.Dataset;
import tap.internal.storage.Storages;

/**
 * Reads a target after its run. The locks are gone by then, so if another run replaces the target
 * the reader fails rather than go on into the new version.
 */
final class TargetReader implements RunResult.Targets {
  /** For an input whose bad records an earlier step has already set aside. */
  private static final ReadContext SKIPPING =
      new ReadContext() {
        @Override
        public void count(String name, long n) {}

        @Override
        public void reject(FormatException problem, String rawText) {}
      };

  private final BuildGraph graph;

  TargetReader(BuildGraph graph) {
    this.graph = graph;
  }

  @Override
  public RecordReader<?> read(Dataset target) throws IOException {
    ReadContext context = target.skipsBadRecords() ? SKIPPING : ReadContext.STRICT;
    Closeable snapshot = graph.plain();
    try {
      return new SplitsReader<>(source(target), target.type(), context).closing(snapshot);
    } catch (IOException | RuntimeException failure) {
      try (snapshot) {
        throw failure;
      }
    }
  }

  private Source<?> source(Dataset target) throws IOException {
    Node producer = graph.producer(target);
    if (producer == null) {
      return new Sources(graph, graph.context().settings().storages()).of(target);
    }
    if (!producer.isSettled() || !producer.holds(target)) {
      throw new IOException(target + " cannot be read, because it has not been built");
    }
    int index = producer.indexOf(target);
    OutputLocation place = producer.places.get(index);
    InputListing listing =
        Sources.listing(place, place.label(), producer.inspections.get(index).files());
    Storages storages =
        new ReadWatch(ListedFiles.of(place.storage(), listing))
            .over(graph.context().settings().storages());
    return new FileSource<>(listing, OutputLocations.format(target).format(), storages);
  }
}
