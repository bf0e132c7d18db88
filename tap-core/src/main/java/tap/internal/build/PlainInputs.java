package tap.internal.build;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.format.Format;
import tap.format.Source;
import tap.internal.build.manifest.InputState;
import tap.internal.build.resolve.FileInput;
import tap.internal.build.resolve.Input;
import tap.internal.build.resolve.ListedFiles;
import tap.internal.build.resolve.VersionedInput;
import tap.internal.exec.ValuesSource;
import tap.internal.files.FormatChoice;
import tap.internal.files.InputListing;
import tap.internal.plan.Dataset;
import tap.internal.plan.Location;
import tap.internal.storage.PathNames;
import tap.spi.FileEntry;
import tap.spi.Storage;

/**
 * The inputs that no stage writes. Each is looked at once in a pass, so that all stages read the
 * same version of it.
 */
final class PlainInputs {
  private final RunContext context;
  private final Map<List<String>, ListedFiles> listings = new HashMap<>();
  private final Map<Dataset, List<Input>> inputs = new HashMap<>();

  private final Map<Dataset, Source<?>> encoded = new HashMap<>();

  PlainInputs(RunContext context) {
    this.context = context;
  }

  /** Returns a dataset as inputs: one, or one for each of its paths. */
  synchronized List<Input> of(Dataset dataset) throws IOException {
    List<Input> known = inputs.get(dataset);
    if (known == null) {
      known = describe(dataset);
      inputs.put(dataset, known);
    }
    return known;
  }

  /**
   * Returns a path that a phase opens itself. Its absence is a state like any other.
   *
   * @param owner who gets a listing of its own, taken now; "" to share the pass's listing
   */
  synchronized FileInput declared(String path, String owner) throws IOException {
    // Code opens a plain path on this machine, even where a pipe's would be on a cluster.
    boolean elsewhere =
        PathNames.root(path).isEmpty() && !context.settings().storages().isLocal(path);
    String opened = elsewhere ? "file:" + Path.of(path).toAbsolutePath() : path;
    List<String> key = List.of(opened, owner, "declared");
    ListedFiles listed = listings.get(key);
    if (listed == null) {
      listed = ListedFiles.declared(storage(opened), opened);
      listings.put(key, listed);
    }
    return new FileInput(listed, "");
  }

  /** Returns the listing of each of a dataset's paths. */
  synchronized List<ListedFiles> listings(Location.Files files) throws IOException {
    // A listing that was taken for another pipe may be older than this pipe's marker.
    String owner = files.marker() == null ? "" : "/" + files.marker();
    List<ListedFiles> listed = new ArrayList<>();
    for (String path : files.paths()) {
      if (files.marker() != null && !listings.containsKey(List.of(path, owner))) {
        requireMarker(path, files.marker());
      }
      listed.add(list(path, owner, files.allowEmpty()));
    }
    return listed;
  }

  private List<Input> describe(Dataset dataset) throws IOException {
    if (dataset.location() instanceof Location.Files files) {
      List<Input> each = new ArrayList<>();
      for (ListedFiles listed : listings(files)) {
        each.add(new FileInput(listed, formats(listed.listing(), files.format())));
      }
      return each;
    }
    InputState state;
    if (dataset.location() instanceof Location.Values values) {
      String digest = values(dataset, values).version().orElse("");
      state = InputState.of(InputState.Kind.VALUES, "values in memory", "", digest);
    } else {
      Source<?> source = connector(dataset);
      Optional<String> version = source.version();
      String digest =
          version.isEmpty()
              ? ""
              : context.digests().value(context.digests().connector(source) + version.get());
      state = InputState.of(InputState.Kind.SOURCE, source.describe(), "", digest);
    }
    return List.of(new VersionedInput(state));
  }

  /** Returns values in memory as a source. They are encoded once. */
  synchronized Source<?> values(Dataset dataset, Location.Values values) {
    Source<?> source = encoded.get(dataset);
    if (source == null) {
      source = new ValuesSource<>(dataset.type(), values.values());
      encoded.put(dataset, source);
    }
    return source;
  }

  static Source<?> connector(Dataset dataset) {
    if (dataset.location() instanceof Location.External external && external.source() != null) {
      return external.source();
    }
    throw new IllegalStateException("No phase writes " + dataset + ", and it has no source");
  }

  private ListedFiles list(String path, String owner, boolean allowEmpty) throws IOException {
    ListedFiles listed = listings.get(List.of(path, owner));
    if (listed == null || (!allowEmpty && listed.listing().files().isEmpty())) {
      listed = ListedFiles.list(storage(path), path, allowEmpty);
      listings.put(List.of(path, owner), listed);
    }
    return listed;
  }

  private void requireMarker(String path, String marker) throws IOException {
    Storage storage = storage(path);
    Optional<FileEntry> named = storage.stat(path);
    String folder =
        named.isEmpty()
            ? InputListing.globBase(path)
            : named.get().isFile() ? PathNames.parent(path) : path;
    if (storage.stat(PathNames.child(folder, marker)).isEmpty()) {
      throw new MissingMarkerException(
          path
              + (storage.stat(folder).isEmpty()
                  ? " does not exist yet, so it has no "
                  : " is not complete yet: it has no ")
              + marker);
    }
  }

  /** Digests the named format, or else those that files pick by extension and are not Tap's own. */
  private String formats(InputListing listing, @Nullable Format named) throws IOException {
    if (named != null) {
      return context.digests().connector(named);
    }
    Set<String> digests = new LinkedHashSet<>();
    String extension = null;
    for (FileEntry file : listing.files()) {
      String path = file.path();
      int dot = path.lastIndexOf('.', path.length() - (path.endsWith(".gz") ? 4 : 1));
      if (dot > path.lastIndexOf('/') && (extension == null || !path.endsWith(extension))) {
        extension = path.substring(dot);
        Format format = FormatChoice.forInput(path, null).format();
        if (!format.getClass().getName().startsWith("tap.")) {
          digests.add(context.digests().connector(format));
        }
      }
    }
    return String.join(" ", digests);
  }

  private Storage storage(String path) {
    return context.settings().storages().of(path);
  }
}
