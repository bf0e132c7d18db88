package tap.internal.build;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.format.Format;
import tap.format.Source;
import tap.internal.build.manifest.FileState;
import tap.internal.build.resolve.FileInput;
import tap.internal.build.resolve.Input;
import tap.internal.build.resolve.ListedFiles;
import tap.internal.build.resolve.ReadWatch;
import tap.internal.build.work.OutputLocations;
import tap.internal.commit.Inspection;
import tap.internal.commit.OutputLocation;
import tap.internal.files.FileSource;
import tap.internal.files.InputListing;
import tap.internal.files.JoinedSource;
import tap.internal.plan.Dataset;
import tap.internal.plan.Location;
import tap.internal.storage.PathNames;
import tap.internal.storage.Storages;
import tap.spi.FileEntry;
import tap.type.RecordType;

/** Turns datasets into sources for one reader, and watches the plain files among them. */
final class Sources {
  private final BuildGraph graph;
  private final Storages storages;
  private final Map<ListedFiles, ReadWatch> watches = new HashMap<>();

  Sources(BuildGraph graph, Storages storages) {
    this.graph = graph;
    this.storages = storages;
  }

  /** Refuses, before any data is read, a plain input that cannot give its pipe's type. */
  static void checkAll(BuildGraph graph) throws IOException {
    Sources sources = new Sources(graph, graph.context().settings().storages());
    Set<Dataset> checked = new HashSet<>();
    for (Node node : graph.nodes()) {
      for (Dataset input : node.stage.inputs()) {
        if (!node.isLost()
            && graph.producer(input) == null
            && input.after().isEmpty()
            && checked.add(input)) {
          check(sources.plain(input, false), input.type());
        }
        if (!node.isLost()
            && graph.producer(input) == null
            && input.after().isEmpty()
            && input.location() instanceof Location.Files) {
          for (ListedFiles listed : graph.plain().listings(input)) {
            refuseLinkBack(listed.listing(), node);
          }
        }
      }
    }
  }

  /**
   * Refuses an input with a link to an output that is made from it, which would grow on each run.
   */
  private static void refuseLinkBack(InputListing input, Node reader) throws IOException {
    Set<Node> seen = new HashSet<>();
    ArrayDeque<Node> later =
        new ArrayDeque<>(input.links().isEmpty() ? List.of() : List.of(reader));
    while (!later.isEmpty()) {
      Node node = later.remove();
      for (OutputLocation place : node.places) {
        String link = input.linkTo(place.path());
        if (link != null) {
          throw new IOException(
              "The input "
                  + link
                  + " is a symbolic link that leads to the output "
                  + place.label()
                  + ", so each run would read its own result. Remove the link, or write elsewhere");
        }
      }
      node.consumers.stream().filter(seen::add).forEach(later::add);
    }
  }

  @SuppressWarnings("unchecked") // A dataset's source is of the dataset's type.
  private static <T> void check(Source<T> source, RecordType<?> type) throws IOException {
    try {
      source.check((RecordType<T>) type);
    } catch (IllegalArgumentException refusal) {
      throw new IOException(refusal.getMessage(), refusal);
    }
  }

  /** Returns the source of a plain input, or of a stored output. */
  Source<?> of(Dataset dataset) throws IOException {
    Node producer = graph.producer(dataset);
    if (producer == null) {
      return plain(dataset, true);
    }
    int index = producer.indexOf(dataset);
    OutputLocation place = producer.places.get(index);
    Inspection stored = producer.inspections.get(index);
    Map<String, String> versions = new HashMap<>();
    for (FileState part : stored.files()) {
      versions.put(
          PathNames.child(place.label(), part.name()),
          requireNonNull(stored.manifest()).layout() + " " + part.digest());
    }
    return new FileSource<>(
        listing(place, place.label(), stored.files()),
        OutputLocations.format(dataset).format(),
        storages,
        versions);
  }

  /** Returns the files of an output, found at {@code path}. */
  static InputListing listing(OutputLocation place, String path, List<FileState> files) {
    List<FileEntry> entries = new ArrayList<>();
    for (FileState file : files) {
      entries.add(
          new FileEntry(
              PathNames.child(path, file.name()),
              FileEntry.Kind.FILE,
              false,
              file.size(),
              file.modified(),
              file.changed(),
              file.inode()));
    }
    String base = place.shape() == OutputLocation.Shape.FILE ? PathNames.parent(path) : path;
    return new InputListing(path, base, entries);
  }

  private Source<?> plain(Dataset dataset, boolean watched) throws IOException {
    return dataset.location() instanceof Location.Files files
        ? files(graph.plain().of(dataset), files.format(), watched)
        : graph.plain().source(dataset);
  }

  private <T> Source<T> files(List<Input> paths, @Nullable Format format, boolean watched) {
    List<Source<T>> each = new ArrayList<>();
    for (Input path : paths) {
      FileInput input = (FileInput) path;
      ListedFiles listed = input.files();
      each.add(
          watched
              ? new FileSource<>(
                  listed.listing(),
                  format,
                  watch(listed).over(storages),
                  listed.versions(input.format()))
              : new FileSource<>(listed.listing(), format, storages));
    }
    return each.size() == 1 ? each.get(0) : new JoinedSource<>(each);
  }

  /** Returns this reader's watch on a listing. */
  ReadWatch watch(ListedFiles files) {
    return watches.computeIfAbsent(files, ReadWatch::new);
  }
}
