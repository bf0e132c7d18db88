package tap.internal.build.resolve;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tap.internal.build.manifest.Build;
import tap.internal.build.manifest.InputState;
import tap.internal.build.manifest.Manifest;
import tap.internal.build.resolve.Reason.Kind;
import tap.internal.commit.Inspection;
import tap.internal.commit.OutputLocation;

/**
 * Decides whether one phase is stale, once the phases before it are settled. It only reads.
 *
 * <p>A phase is fresh if some earlier build had the same definition and inputs, and every output
 * that the user named still holds what that build wrote. Its intermediates need not exist: the
 * build knows the ids of their rows, which is all that the next phase's verdict needs.
 */
public final class Resolver {
  private static final Reason NEVER_BUILT = new Reason(Kind.NEVER_BUILT, "it has not run before");

  private final Definition definition;
  private final List<Input> inputs;
  private final List<OutputLocation> outputs;
  private final List<Inspection> inspections;

  /** Takes a phase as it is now, with one inspection for each output. */
  public Resolver(
      Definition definition,
      List<Input> inputs,
      List<OutputLocation> outputs,
      List<Inspection> inspections) {
    this.definition = definition;
    this.inputs = inputs;
    this.outputs = outputs;
    this.inspections = inspections;
  }

  /**
   * Gives the verdict.
   *
   * @param remembered builds of this phase that later outputs' manifests carry, the newest first
   */
  public Verdict decide(List<Build> remembered) throws IOException {
    Reason change = null;
    Build match = null;
    for (Build earlier : candidates(remembered)) {
      Optional<Reason> difference = changeSince(earlier);
      if (difference.isEmpty()) {
        match = earlier;
        break;
      }
      change = change == null ? difference.get() : change;
    }
    Optional<Reason> undeclared = definition.undeclared(inputs);
    if (match == null) {
      // A value such as an unseeded Random differs every time, which would hide the cure for good.
      if (undeclared.isPresent() && change != null && change.kind() == Kind.CODE_CHANGED) {
        change = undeclared.get();
      }
      Reason reason = change != null ? change : lostOutput("", true).orElse(NEVER_BUILT);
      return new Verdict(
          reason.kind() == Kind.NEVER_BUILT ? reason : alteredOutput().orElse(reason), null);
    }
    if (undeclared.isPresent()) {
      return new Verdict(undeclared.get(), null);
    }
    Optional<Reason> lost = lostOutput(match.id(), false);
    List<InputState> confirmed = new ArrayList<>();
    for (int i = 0; i < inputs.size(); i++) {
      if (inputs.get(i) instanceof VersionedInput input && input.isPending()) {
        String text = "if " + input.state().name() + ", which is stale, gives different rows";
        return new Verdict(lost.orElse(new Reason(Kind.UPSTREAM_CHANGED, text)), null);
      }
      confirmed.add(inputs.get(i).confirm(match.inputs().get(i)));
    }
    return new Verdict(
        lost.orElse(Reason.UP_TO_DATE), match.seenAs(definition.stage().name(), confirmed));
  }

  /** A named output's manifest is the only witness that counts, since the output must match it. */
  private List<Build> candidates(List<Build> remembered) {
    List<Build> own = new ArrayList<>();
    List<Build> named = new ArrayList<>();
    for (int i = 0; i < outputs.size(); i++) {
      Manifest manifest = inspections.get(i).manifest();
      if (manifest != null) {
        (outputs.get(i).shape() == OutputLocation.Shape.INTERMEDIATE ? own : named)
            .add(manifest.build());
      }
    }
    if (!named.isEmpty()) {
      return named.subList(0, 1);
    }
    own.addAll(remembered);
    return own;
  }

  private Optional<Reason> changeSince(Build earlier) throws IOException {
    // The inputs go first even if the code changed, since they pass on unchanged files' digests.
    Optional<Reason> inputChange = Optional.empty();
    for (int i = 0; i < Math.min(inputs.size(), earlier.inputs().size()); i++) {
      Optional<Reason> change = inputs.get(i).changeSince(earlier.inputs().get(i));
      inputChange = inputChange.isPresent() ? inputChange : change;
    }
    Optional<Reason> upgrade = Definition.upgradeSince(earlier);
    if (upgrade.isPresent()) {
      return upgrade;
    }
    if (inputs.size() != earlier.inputs().size()) {
      String how = inputs.size() > earlier.inputs().size() ? "added" : "removed";
      return Optional.of(new Reason(Kind.INPUT_CHANGED, "an input or declared file was " + how));
    }
    Optional<Reason> change = definition.changeSince(earlier);
    return change.isPresent() ? change : inputChange;
  }

  /** An edit outranks other causes, because the edited part is about to be moved aside. */
  private Optional<Reason> alteredOutput() {
    for (int i = 0; i < outputs.size(); i++) {
      Inspection found = inspections.get(i);
      if (found.condition() == Inspection.Condition.ALTERED
          && outputs.get(i).shape() != OutputLocation.Shape.INTERMEDIATE) {
        return Optional.of(describe(outputs.get(i), found));
      }
    }
    return Optional.empty();
  }

  private Optional<Reason> lostOutput(String buildId, boolean intermediatesToo) {
    for (int i = 0; i < outputs.size(); i++) {
      OutputLocation place = outputs.get(i);
      Inspection found = inspections.get(i);
      Manifest manifest = found.manifest();
      if (place.shape() == OutputLocation.Shape.INTERMEDIATE && !intermediatesToo) {
        continue;
      }
      if (!found.holds(buildId) || (manifest != null && manifest.output() != i)) {
        return Optional.of(describe(place, found));
      }
    }
    return Optional.empty();
  }

  private static Reason describe(OutputLocation place, Inspection found) {
    String output = "output " + place.label();
    return switch (found.condition()) {
      case NEVER_BUILT ->
          place.shape() == OutputLocation.Shape.INTERMEDIATE
              ? NEVER_BUILT
              : new Reason(Kind.NEVER_BUILT, place.label() + " has not been built");
      case MISSING -> new Reason(Kind.OUTPUT_MISSING, output + " is missing");
      case ALTERED -> new Reason(Kind.OUTPUT_ALTERED, "output " + found.detail());
      case DAMAGED ->
          new Reason(Kind.MANIFEST_DAMAGED, "the manifest of " + output + " is damaged");
      case INTACT -> new Reason(Kind.OUTPUT_ALTERED, output + " comes from a different run");
    };
  }
}
