package tap.internal.fingerprint;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/** Sets of names, written as one string to keep long tables short. */
final class Names {
  private Names() {}

  static Set<String> of(String separatedBySpaces) {
    return new HashSet<>(Arrays.asList(separatedBySpaces.split(" ", 0)));
  }
}
