package tap.internal.plan;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tap.format.Sink;
import tap.format.Source;
import tap.internal.files.FormatChoice;
import tap.internal.files.PartFiles;
import tap.internal.storage.PathNames;
import tap.type.RecordType;

/** Checks that a pipe's location suits its type and its role as an input or an output. */
final class LocationRules {
  private LocationRules() {}

  static void check(PipeSpec pipe, Graph graph, @Nullable RecordType<?> type, Problems problems) {
    if (graph.historyOf(pipe) != null && graph.isMisplaced(pipe)) {
      return;
    }
    try {
      String problem = problem(pipe, graph.location(pipe), graph.producer(pipe) != null, type);
      if (problem != null) {
        problems.add(pipe.site, pipe + " " + problem);
      }
    } catch (IOException | IllegalArgumentException e) {
      problems.add(pipe.site, pipe + ": " + e.getMessage());
    }
  }

  @SuppressWarnings("unchecked")
  private static @Nullable String problem(
      PipeSpec pipe, Location location, boolean written, @Nullable RecordType<?> type)
      throws IOException {
    if (written && pipe.historyOf != null) {
      return "can only be read. Write the output itself";
    }
    if (written && pipe.rejects != null) {
      return "is written by a phase, so it has no bad records. Name rejects on an input";
    }
    if (location instanceof Location.Values) {
      return written ? "holds values in memory, so no phase can write it. Write a new pipe" : null;
    }
    if (location instanceof Location.Intermediate) {
      return written ? null : "has no path and no phase writes it. Add at(path) or writes(pipe)";
    }
    if (location instanceof Location.External external) {
      if (written ? external.sink() == null : external.source() == null) {
        return written
            ? "is written but has no sink. Add one"
            : "is read but has no source. Add one";
      }
      if (type != null && written && external.sink() != null) {
        ((Sink<Object>) external.sink()).check((RecordType<Object>) type);
      } else if (type != null && external.source() != null) {
        ((Source<Object>) external.source()).check((RecordType<Object>) type);
      }
      return null;
    }
    return type == null ? null : fileProblem((Location.Files) location, written, type);
  }

  private static @Nullable String fileProblem(
      Location.Files files, boolean written, RecordType<?> type) {
    if (written) {
      if (files.paths().size() > 1 || files.path().contains("*")) {
        return "is an output, so it needs one plain path, with no glob or span";
      }
      String root = PathNames.root(files.path());
      if (!root.isEmpty() && files.path().substring(root.length()).matches("/*")) {
        return "is an output, and Tap keeps its manifest beside it. Name a folder inside " + root;
      }
      PartFiles.check(
          type, FormatChoice.forOutput(files.path(), files.format()), files.partitionFields());
    } else {
      FormatChoice choice = FormatChoice.forInput(files.path(), files.format());
      if (files.format() != null || choice.oneFile()) {
        choice.format().check(type);
      }
    }
    return null;
  }
}
