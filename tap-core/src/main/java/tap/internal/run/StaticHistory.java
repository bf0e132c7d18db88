package tap.internal.run;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tap.internal.fingerprint.SharedState;
import tap.internal.kept.Digest;
import tap.internal.plan.Dataset;
import tap.internal.plan.Step;
import tap.internal.resolve.FileInput;
import tap.internal.resolve.Input;
import tap.internal.resolve.VersionedInput;
import tap.internal.time.Slot;

/**
 * Tells whether a stage that finds static fields as an earlier run left them will still give the
 * rows of a fresh JVM. It will if they are a cache, and all that it could have been filled from is
 * the same.
 */
final class StaticHistory {
  static final String THIS_JVM = StageBuild.newId();

  private static final String MIXED = "";

  /** By the digest of a stage's code: what its cache was filled from. */
  private static final Map<String, String> FILLED_FROM = new HashMap<>();

  private StaticHistory() {}

  /** Notes that a stage is about to run, and returns whether its rows are in doubt. */
  static boolean isInDoubt(Pipeline pipeline, Node node) throws IOException {
    SharedState state = node.definition.code().state();
    boolean inherits = !state.inherited().isEmpty();
    if ((!inherits && !state.fills()) || node.definition.undeclared().isPresent()) {
      return false;
    }
    String sources = sources(pipeline, node);
    String code = node.definition.code().digest();
    synchronized (FILLED_FROM) {
      boolean sound = !inherits || (!state.remembers() && sources.equals(FILLED_FROM.get(code)));
      FILLED_FROM.put(code, sound ? sources : MIXED);
      return !sound;
    }
  }

  private static String sources(Pipeline pipeline, Node node) throws IOException {
    Map<String, String> settings = new TreeMap<>(pipeline.context().settings().properties());
    settings.remove(Slot.SETTING);
    List<String> facts = new ArrayList<>();
    facts.add(settings.toString());
    facts.add(node.definition.declaration().toString());
    List<Input> inputs = new ArrayList<>(pipeline.declared(node));
    for (Step step : node.stage.steps()) {
      for (Dataset side : step.sides()) {
        for (Dataset origin :
            node.stage.producer(side) == null ? List.of(side) : node.stage.inputs()) {
          inputs.addAll(pipeline.inputsOf(origin));
        }
      }
    }
    for (Input input : inputs) {
      if (input instanceof FileInput listed) {
        facts.add(listed.files().stamp());
      } else if (input instanceof VersionedInput versioned) {
        facts.add(versioned.state().version());
      }
    }
    return Digest.of(facts);
  }
}
