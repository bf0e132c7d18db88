package tap.internal.build;

import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import tap.TimePeriod;
import tap.format.Format;
import tap.internal.build.manifest.Build;
import tap.internal.build.manifest.FileState;
import tap.internal.build.manifest.Manifest;
import tap.internal.build.work.OutputLocations;
import tap.internal.commit.Committer;
import tap.internal.commit.Inspection;
import tap.internal.commit.OutputLocation;
import tap.internal.commit.Staging;
import tap.internal.files.FileSource;
import tap.internal.files.PartFiles;
import tap.internal.files.SameRows;
import tap.internal.plan.Dataset;
import tap.internal.plan.Location;
import tap.internal.storage.Checksum64;
import tap.internal.storage.Storages;
import tap.type.RecordType;

/** One output of a running stage, from its parts to its manifest. */
final class StagedOutput {
  private final Dataset dataset;
  private Staging staging;
  private final Storages storages;
  private final PartFiles<?> parts;
  private final String layout;

  private List<FileState> files = List.of();
  private String content = "";
  private boolean unchanged;

  StagedOutput(RunContext context, Dataset dataset, OutputLocation place, String buildId)
      throws IOException {
    this.dataset = dataset;
    this.staging = Committer.stage(place, buildId);
    this.storages = context.settings().storages();
    this.layout = context.digests().layout(dataset);
    String field = dataset.location() instanceof Location.Files at ? at.partitionFields() : null;
    this.parts =
        new PartFiles<>(
            storages, staging.parts(), dataset.type(), OutputLocations.format(dataset), field);
  }

  Dataset dataset() {
    return dataset;
  }

  PartFiles<?> parts() {
    return parts;
  }

  Staging staging() {
    return staging;
  }

  /**
   * Completes the staged files. If the output already holds these rows, drops them instead.
   *
   * @param period the period that they belong to, if the output is partitioned
   * @param records how many it has, if that is known
   * @param partsMatter whether the same rows in other parts are a change
   */
  void finish(@Nullable TimePeriod period, OptionalLong records, boolean partsMatter)
      throws IOException {
    staging = staging.during(period);
    OutputLocation place = staging.place();
    if (place.shape() == OutputLocation.Shape.FILE) {
      parts.join(staging.result());
    } else if (dataset.location() instanceof Location.Files at && at.maxParts() > 0) {
      parts.limit(at.maxParts());
    }
    files = staging.seal();
    content = contentOf(files);
    // Looked at again, since anything may have happened to it while the stage ran.
    Inspection present = Inspection.of(place);
    Manifest previous = present.manifest();
    unchanged =
        previous != null
            && present.condition() == Inspection.Condition.INTACT
            && (content.equals(previous.content())
                || (!partsMatter
                    && layout.equals(previous.layout())
                    && (records.isEmpty()
                        || records.getAsLong() == previous.build().tally().recordsOut())
                    && hasRowsOf(present, dataset.type())));
    if (unchanged && previous != null) {
      staging.discard();
      files = present.files();
      content = previous.content();
    } else {
      staging.sync(previous == null ? List.of() : previous.files());
    }
  }

  private static String contentOf(List<FileState> written) {
    Checksum64 sum = new Checksum64();
    for (FileState file : written) {
      sum.add(file.name()).add(file.digest());
    }
    return sum.hex();
  }

  private <T> boolean hasRowsOf(Inspection present, RecordType<T> type) throws IOException {
    OutputLocation place = staging.place();
    Format format = OutputLocations.format(dataset).format();
    return SameRows.in(
        new FileSource<>(Sources.listing(place, place.path(), present.files()), format, storages),
        new FileSource<>(
            Sources.listing(place, place.path(), files), format, staging.preview(storages)),
        type);
  }

  String content() {
    return content;
  }

  boolean isUnchanged() {
    return unchanged;
  }

  long bytes() {
    long bytes = 0;
    for (FileState file : files) {
      bytes += file.size();
    }
    return bytes;
  }

  Manifest manifest(Build build, int index, List<Build> lineage) {
    return new Manifest(build, index, staging.place().storedPeriod(), layout, files, lineage);
  }
}
