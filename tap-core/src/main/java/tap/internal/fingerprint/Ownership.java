package tap.internal.fingerprint;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells the user's code from Tap's and from libraries, by origin and package. */
final class Ownership {
  /** Whose code a class is. Only the user's is read method by method. */
  enum Owner {
    JDK,
    TAP,
    LIBRARY,
    USER
  }

  private static final List<String> MODULES =
      List.of("tap/formats/", "tap/cassandra/", "tap/testing/");

  final @Nullable Origin core;
  final @Nullable Origin main;
  private final List<String> userTrees = new ArrayList<>();
  private final boolean unnamedPackage;

  Ownership(@Nullable Origin core, @Nullable Origin main, String mainPackage, List<String> extra) {
    this.core = core;
    this.main = main;
    unnamedPackage = mainPackage.isEmpty();
    userTrees.add("tap/examples/");
    userTrees.add(mainPackage.replace('.', '/') + "/");
    for (String name : extra) {
      userTrees.add(name.replace('.', '/') + "/");
    }
  }

  Owner of(Origin origin, String entry) {
    if (isTap(origin, entry)) {
      return Owner.TAP;
    }
    boolean whollyUsers = !isFat(origin) && (origin.isFolder || origin.equals(main));
    return whollyUsers || inUserPackage(entry) ? Owner.USER : Owner.LIBRARY;
  }

  /** A jar that holds Tap may hold anything else as well. */
  boolean isFat(Origin origin) {
    return origin.equals(core);
  }

  boolean inUserPackage(String entry) {
    for (int i = 0; i < userTrees.size(); i++) {
      if (entry.startsWith(userTrees.get(i))) {
        return true;
      }
    }
    return unnamedPackage && entry.indexOf('/') < 0;
  }

  /** Text that differs when the choice of user packages does. */
  String signature() {
    return userTrees.toString();
  }

  /** A test may share a package with Tap, but not its origin. */
  private boolean isTap(Origin origin, String entry) {
    if (!entry.startsWith("tap/") || entry.startsWith("tap/examples/")) {
      return false;
    }
    if (isFat(origin)) {
      return true;
    }
    for (String module : MODULES) {
      if (entry.startsWith(module)) {
        return !origin.equals(main) && origin.has(module + "package-info.class");
      }
    }
    return false;
  }
}
