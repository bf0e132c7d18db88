package tap.internal.plan;

import java.util.List;

/** The pipeline cannot run as declared. The message lists every mistake. */
public final class DeclarationException extends RuntimeException {
  private static final long serialVersionUID = 1;

  DeclarationException(List<String> problems) {
    super(
        problems.size() == 1
            ? problems.get(0)
            : problems.size() + " mistakes in the pipeline:\n  " + String.join("\n  ", problems));
  }
}
