package tap.internal.build.manifest;

import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/**
 * One execution of a phase: all that it depended on, and what it gave.
 *
 * @param id unique to this execution; the manifests of a phase's several outputs share it
 * @param phase the phase's name
 * @param finished when, in milliseconds since 1970
 * @param code the digest of its code
 * @param codeParts digests that explain a change of {@code code}
 * @param declaration digests of its parameters, version, keys, schemas and formats, by name
 * @param settings digests of the {@code -D} settings that it asked for, by key
 * @param inputs its inputs, side inputs and declared files
 * @param contents for each output, an id that stays the same for as long as the rows do
 * @param tally what it counted
 */
public record Build(
    String id,
    String phase,
    long finished,
    String code,
    Map<String, String> codeParts,
    Map<String, String> declaration,
    Map<String, String> settings,
    List<InputState> inputs,
    List<String> contents,
    Tally tally) {

  /** Returns a name that no other build or run has. */
  public static String newId() {
    long process = ProcessHandle.current().pid() << 40;
    return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong() ^ process);
  }

  /** Returns this build, under the phase's present name and with its inputs as they are now. */
  public Build seenAs(String phaseNow, List<InputState> inputsNow) {
    return new Build(
        id, phaseNow, finished, code, codeParts, declaration, settings, inputsNow, contents, tally);
  }

  /** Returns whether {@code other} is the same execution, and would be stored in the same way. */
  public boolean isStoredAs(Build other) {
    if (!id.equals(other.id) || !phase.equals(other.phase)) {
      return false;
    }
    for (int i = 0; i < inputs.size(); i++) {
      if (!inputs.get(i).isStoredAs(other.inputs.get(i))) {
        return false;
      }
    }
    return true;
  }
}
