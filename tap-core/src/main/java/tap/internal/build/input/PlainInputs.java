package tap.internal.build.input;

import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.TimePeriod;
import tap.format.Format;
import tap.format.Source;
import tap.format.SourceSnapshot;
import tap.internal.build.manifest.InputState;
import tap.internal.build.manifest.Manifest;
import tap.internal.build.resolve.Digests;
import tap.internal.build.resolve.FileInput;
import tap.internal.build.resolve.Input;
import tap.internal.build.resolve.ListedFiles;
import tap.internal.build.resolve.VersionedInput;
import tap.internal.commit.Periods;
import tap.internal.exec.ValuesSource;
import tap.internal.files.FormatChoice;
import tap.internal.files.InputListing;
import tap.internal.files.NamedFolders;
import tap.internal.fingerprint.Fingerprint;
import tap.internal.fingerprint.Undeclared;
import tap.internal.format.Compression;
import tap.internal.plan.Dataset;
import tap.internal.plan.Location;
import tap.internal.storage.PathNames;
import tap.internal.storage.Storages;
import tap.spi.FileEntry;
import tap.spi.Storage;

/**
 * The inputs that no stage writes. Each is looked at once in a pass, so that all stages read the
 * same version of it.
 */
public final class PlainInputs implements Closeable {
  private final Storages storages;
  private final Digests digests;
  private final boolean dryRun;
  private final Map<List<String>, ListedFiles> listings = new HashMap<>();
  private final Map<Dataset, List<Input>> inputs = new HashMap<>();

  private final Map<Dataset, Source<?>> pinned = new HashMap<>();
  private final List<Closeable> snapshots = new ArrayList<>();
  private final Map<Dataset, List<ListedFiles>> listedLate = new HashMap<>();

  /** Starts a pass, in which nothing has been looked at yet. */
  public PlainInputs(Storages storages, Digests digests, boolean dryRun) {
    this.storages = storages;
    this.digests = digests;
    this.dryRun = dryRun;
  }

  /** Returns a dataset as inputs: one, or one for each of its paths. */
  public synchronized List<Input> of(Dataset dataset) throws IOException {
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
  public synchronized FileInput declared(String path, String owner) throws IOException {
    // Code opens a plain path on this machine, even where a pipe's would be on a cluster.
    boolean elsewhere = PathNames.root(path).isEmpty() && !storages.isLocal(path);
    String opened = elsewhere ? "file:" + Path.of(path).toAbsolutePath() : path;
    List<String> key = List.of(opened, owner, "declared");
    ListedFiles listed = listings.get(key);
    if (listed == null) {
      listed = ListedFiles.declared(storage(opened), opened, dryRun);
      listings.put(key, listed);
    }
    return new FileInput(listed, "");
  }

  /** Returns the listing of each of the paths of a dataset of files. */
  public synchronized List<ListedFiles> listings(Dataset dataset) throws IOException {
    List<ListedFiles> late = listedLate.get(dataset);
    if (late != null) {
      return late;
    }
    Location.Files files = (Location.Files) dataset.location();
    if (!files.periods().isEmpty()) {
      listAfter(dataset, storages, Map.of());
      return listings(dataset);
    }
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

  /**
   * Lists files among which are those of one of the run's outputs, unless that has been done.
   *
   * @param view the storages, with that output as it will be published
   * @param own the manifests of such outputs, by their real paths
   */
  public synchronized void listAfter(Dataset dataset, Storages view, Map<String, Manifest> own)
      throws IOException {
    if (dataset.location() instanceof Location.Files files && !listedLate.containsKey(dataset)) {
      List<ListedFiles> listed = new ArrayList<>();
      for (String path : files.paths()) {
        Storage storage = view.of(path);
        listed.add(
            files.periods().isEmpty()
                ? ListedFiles.list(
                    storage, path, files.allowEmpty() || dryRun || !own.isEmpty(), dryRun)
                : ListedFiles.list(
                    storage,
                    path,
                    new PeriodListing(path, files.periods(), own.get(storage.real(path)), dryRun),
                    dryRun));
      }
      if (!files.allowEmpty() && !dryRun) {
        requireBuilt(files, own.values());
      }
      listedLate.put(dataset, listed);
    }
  }

  private void requireBuilt(Location.Files files, Collection<Manifest> own) throws IOException {
    for (TimePeriod period : files.periods()) {
      boolean built = false;
      for (Manifest manifest : own) {
        built |= manifest.isOf(period);
      }
      for (String path : files.paths()) {
        built = built || Periods.isBuilt(storage(path), path, period.toString());
      }
      if (!built) {
        throw new FileNotFoundException(
            "The input "
                + files.path()
                + " does not hold the period "
                + period
                + ". Run that period first.");
      }
    }
  }

  /** Drops what {@link #listAfter} found, because the files have moved since. */
  public synchronized void forget(Dataset dataset) {
    listedLate.remove(dataset);
    inputs.remove(dataset);
  }

  private List<Input> describe(Dataset dataset) throws IOException {
    if (dataset.location() instanceof Location.Files files) {
      List<Input> each = new ArrayList<>();
      for (ListedFiles listed : listings(dataset)) {
        Set<String> formats = new LinkedHashSet<>();
        List<Undeclared> undeclared = new ArrayList<>();
        for (Format format : formats(listed.listing(), files.format())) {
          Fingerprint fingerprint = digests.connector(format);
          formats.add(fingerprint.digest());
          undeclared.addAll(fingerprint.undeclared());
        }
        each.add(new FileInput(listed, String.join(" ", formats), undeclared));
      }
      return each;
    }
    Source<?> source = source(dataset);
    String version = source.version().orElse(null);
    InputState state =
        source instanceof PinnedSource<?> connector
            ? InputState.of(
                InputState.Kind.SOURCE,
                source.describe(),
                "",
                version == null ? "" : digests.value(connector.options() + version))
            : InputState.of(
                InputState.Kind.VALUES, "values in memory", "", version == null ? "" : version);
    return List.of(new VersionedInput(state));
  }

  /** Returns values in memory, encoded once, or a connector at the snapshot of this pass. */
  public synchronized Source<?> source(Dataset dataset) throws IOException {
    Source<?> source = pinned.get(dataset);
    if (source == null) {
      source =
          dataset.location() instanceof Location.Values values
              ? new ValuesSource<>(dataset.type(), values.values())
              : pin(connector(dataset));
      pinned.put(dataset, source);
    }
    return source;
  }

  /** Returns a digest of the code and options of a dataset's connector. */
  public String options(Dataset dataset) throws IOException {
    return digests.connector(connector(dataset)).digest();
  }

  private <T> Source<T> pin(Source<T> source) throws IOException {
    String options = digests.connector(source).digest();
    SourceSnapshot<T> snapshot = source.openSnapshot();
    snapshots.add(snapshot);
    return new PinnedSource<>(source, snapshot, options, snapshot.version().orElse(null));
  }

  /** Returns a dataset's connector as the user gave it. */
  public static Source<?> connector(Dataset dataset) {
    if (dataset.location() instanceof Location.External external && external.source() != null) {
      return external.source();
    }
    throw new IllegalStateException("No phase writes " + dataset + ", and it has no source");
  }

  /** Closes the snapshots. A connector that is asked for afterwards is pinned anew. */
  @Override
  public synchronized void close() throws IOException {
    pinned.clear();
    if (!snapshots.isEmpty()) {
      Closeable last = snapshots.remove(snapshots.size() - 1);
      try (last) {
        close();
      }
    }
  }

  private ListedFiles list(String path, String owner, boolean allowEmpty) throws IOException {
    ListedFiles listed = listings.get(List.of(path, owner));
    if (listed == null || (!allowEmpty && listed.listing().files().isEmpty())) {
      listed = ListedFiles.list(storage(path), path, allowEmpty, dryRun);
      listings.put(List.of(path, owner), listed);
    }
    if (!allowEmpty) {
      NamedFolders.requireEach(storage(path), listed.listing());
    }
    return listed;
  }

  private void requireMarker(String path, String marker) throws IOException {
    Storage storage = storage(path);
    String folder = NamedFolders.withoutMarker(storage, path, marker).orElse(null);
    if (folder != null) {
      boolean isOnlyOne =
          folder.equals(InputListing.globBase(path)) || folder.equals(PathNames.parent(path));
      throw new MissingMarkerException(
          (isOnlyOne ? path : folder)
              + (storage.stat(folder).isEmpty()
                  ? " does not exist yet, so it has no "
                  : " is not complete yet: it has no ")
              + marker);
    }
  }

  /** The named format, or else those that files pick by extension and are not Tap's own. */
  private static Set<Format> formats(InputListing listing, @Nullable Format named) {
    if (named != null) {
      return Set.of(named);
    }
    Set<Format> found = new LinkedHashSet<>();
    String extension = null;
    for (FileEntry file : listing.files()) {
      String path = file.path();
      int dot =
          path.lastIndexOf('.', path.length() - Compression.of(path).extension().length() - 1);
      if (dot > path.lastIndexOf('/') && (extension == null || !path.endsWith(extension))) {
        extension = path.substring(dot);
        Format format = FormatChoice.forInput(path, null).format();
        if (!format.getClass().getName().startsWith("tap.")) {
          found.add(format);
        }
      }
    }
    return found;
  }

  private Storage storage(String path) {
    return storages.of(path);
  }
}
