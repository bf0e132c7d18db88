package tap.internal.build.resolve;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import tap.internal.build.manifest.FileSet;
import tap.internal.build.manifest.InputState;
import tap.internal.build.resolve.Reason.Kind;
import tap.internal.fingerprint.Undeclared;

/**
 * Files that no phase of the pipeline writes.
 *
 * @param format a digest of the formats that they are read with
 * @param undeclared what those formats depend on that no digest can follow
 */
public record FileInput(ListedFiles files, String format, List<Undeclared> undeclared)
    implements Input {

  /** For files whose format does not matter, or reaches nothing outside. */
  public FileInput(ListedFiles files, String format) {
    this(files, format, List.of());
  }

  @Override
  public Optional<Reason> changeSince(InputState earlier) throws IOException {
    String name = files.listing().path();
    if (!earlier.isAt(state(FileSet.EMPTY))) {
      return Optional.of(replacedBy(earlier, name));
    }
    Optional<String> change = FileChanges.between(earlier.files(), files);
    if (change.isPresent()) {
      return Optional.of(new Reason(Kind.INPUT_CHANGED, change.get()));
    }
    return format.equals(earlier.version())
        ? Optional.empty()
        : Optional.of(
            new Reason(Kind.DECLARATION_CHANGED, "the format of input " + name + " changed"));
  }

  static Reason replacedBy(InputState earlier, String name) {
    return new Reason(Kind.INPUT_CHANGED, "it reads " + name + " in place of " + earlier.name());
  }

  @Override
  public InputState confirm(InputState earlier) {
    return state(earlier.files().stamp().equals(files.stamp()) ? earlier.files() : files.known());
  }

  /** Returns what to store for this input with the given listing. */
  public InputState state(FileSet listing) {
    String path = files.absolute();
    return new InputState(
        InputState.Kind.FILES, files.listing().path(), path, path, format, listing);
  }
}
