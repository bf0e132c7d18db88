package tap.internal.build;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import tap.internal.build.PhaseResult.Status;
import tap.internal.build.resolve.Reason;
import tap.internal.plan.Dataset;

/** The verdict of {@code --verify} on a stage that was up to date and has been recomputed. */
final class Verification {
  static final Reason REASON = new Reason(Reason.Kind.UP_TO_DATE, "it is being verified");

  private Verification() {}

  static PhaseResult judge(Node node, StageBuild build, PhaseResult recomputed) {
    if (recomputed.failure() != null) {
      return recomputed;
    }
    List<String> differing = new ArrayList<>();
    boolean compared = true;
    for (Dataset output : node.stage.outputs()) {
      compared &= node.holds(output);
      if (node.holds(output) && !build.isUnchanged(node.indexOf(output))) {
        differing.add(output.name());
      }
    }
    if (differing.isEmpty()) {
      String text =
          compared
              ? "verified: it gives the same rows"
              : "recomputed, but its rows are no longer stored to compare with";
      return recomputed.as(Status.SKIPPED, new Reason(Reason.Kind.UP_TO_DATE, text), null);
    }
    String found = "it now gives other rows than " + String.join(" and ", differing) + " holds";
    return recomputed.as(
        Status.FAILED,
        new Reason(Reason.Kind.OUTPUT_ALTERED, found),
        new IOException(
            found
                + ", although nothing that Tap can see has changed. Rebuild it with --force="
                + node.stage.name()
                + ", and declare what else it reads with dependsOn or version"));
  }
}
