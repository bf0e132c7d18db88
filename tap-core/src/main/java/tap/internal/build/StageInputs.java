package tap.internal.build;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tap.format.Source;
import tap.internal.build.manifest.FileSet;
import tap.internal.build.manifest.FileState;
import tap.internal.build.manifest.InputState;
import tap.internal.build.resolve.FileInput;
import tap.internal.build.resolve.Input;
import tap.internal.build.resolve.ListedFiles;
import tap.internal.build.resolve.VersionedInput;
import tap.internal.files.InputListing;
import tap.internal.plan.Dataset;
import tap.internal.plan.Location;
import tap.internal.plan.Step;

/** What a running stage reads, and afterwards what to remember of it. */
final class StageInputs {
  private final Events events;
  private final String phase;
  private final Sources reader;
  private final List<Input> inputs;
  private final Map<Dataset, Source<?>> sources = new HashMap<>();
  private final Map<String, String> sideVersions = new HashMap<>();
  private long bytes;

  StageInputs(BuildGraph graph, Node node) throws IOException {
    this.events = graph.context().events();
    this.phase = node.stage.name();
    this.reader = new Sources(graph, graph.storagesFor(node));
    this.inputs = graph.inputs(node);
    for (Dataset dataset : node.stage.inputs()) {
      sources.put(dataset, reader.of(dataset));
      Node producer = graph.producer(dataset);
      if (producer != null) {
        for (FileState file : producer.inspections.get(producer.indexOf(dataset)).files()) {
          bytes += file.size();
        }
      } else if (dataset.location() instanceof Location.Files) {
        for (ListedFiles listed : graph.plain().listings(dataset)) {
          bytes += listed.listing().bytes();
        }
      }
    }
    for (Step step : node.stage.steps()) {
      for (Dataset side : step.sides()) {
        StringBuilder version = new StringBuilder();
        for (Input input : graph.inputsOf(side)) {
          version.append(input instanceof FileInput files ? files.files().stamp() : "");
          version.append(input instanceof VersionedInput other ? other.state().version() : "");
        }
        sideVersions.put(side.name(), version.toString());
      }
    }
    for (FileInput declared : graph.declared(node)) {
      InputListing listing = declared.files().listing();
      if (listing.files().isEmpty()
          && !node.definition.code().files().containsKey(listing.path())) {
        events.notice(phase + " depends on " + listing.path() + ", where there is no file");
      }
    }
  }

  Map<Dataset, Source<?>> sources() {
    return sources;
  }

  /** Returns the version of each side input, by its name. */
  Map<String, String> sideVersions() {
    return sideVersions;
  }

  /** Returns the size of the inputs that are files. */
  long bytes() {
    return bytes;
  }

  /** Throws if the stage may have read two versions of an input. */
  void checkNotReplaced() throws IOException {
    for (Input input : inputs) {
      if (input instanceof FileInput files) {
        reader.watch(files.files()).checkNotReplaced();
      }
    }
  }

  /** Returns the inputs as the stage found them, once it has ended. */
  List<InputState> finish() throws IOException {
    List<InputState> states = new ArrayList<>();
    for (Input input : inputs) {
      if (input instanceof FileInput files) {
        FileSet listing = reader.watch(files.files()).finish();
        InputState state = files.state(listing);
        states.add(state);
        Optional<String> database = reader.watch(files.files()).reopened();
        if (database.isPresent()) {
          events.notice(
              "H2 rewrites "
                  + database.get()
                  + " whenever it is opened, so Tap cannot tell whether another program changed it"
                  + " while "
                  + phase
                  + " ran. Add ;ACCESS_MODE_DATA=r to its URL.");
        }
        if (isTorn(listing)) {
          events.notice(
              "The input "
                  + state.name()
                  + " changed while "
                  + phase
                  + " was reading it. The next run will read it again.");
        }
      } else if (input instanceof VersionedInput versioned) {
        states.add(versioned.state());
      }
    }
    return states;
  }

  private static boolean isTorn(FileSet listing) {
    for (FileState file : listing.files()) {
      if (file.digest().equals(FileState.TORN)) {
        return true;
      }
    }
    return false;
  }
}
