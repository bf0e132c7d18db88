package tap.internal.plan;

import java.util.Optional;

/** Tells whether a file that is no part of a pipeline would get in its way. */
public final class ReportPathCheck {
  private ReportPathCheck() {}

  /** The output that would hold the file or the input that would list it, as "the input logs". */
  public static Optional<String> of(String file, Plan plan) {
    PathName name = PathName.of(file);
    for (Stage stage : plan.stages()) {
      for (Dataset output : stage.outputs()) {
        if (output.location() instanceof Location.Files files
            && PathName.of(files.path()).holds(name)) {
          return Optional.of("the output " + files.path());
        }
      }
      for (Dataset input : stage.inputs()) {
        if (input.location() instanceof Location.Files files) {
          for (String path : files.paths()) {
            if (PathName.of(path).lists(name)) {
              return Optional.of("the input " + path);
            }
          }
        }
      }
    }
    return Optional.empty();
  }
}
