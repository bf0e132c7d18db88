package tap.internal.exec.reuse;

import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Tells whether the files that kept work was made from still exist. */
final class InputFolders {
  // So few are looked for one by one, since their folder may hold those of years.
  private static final int FEW_FILES = 48;

  private final Map<Path, Set<String>> listed = new HashMap<>();

  /** Returns the files as {@link Generation#inputs} holds them. */
  Map<String, Set<String>> describe(Path jobFolder, Collection<Path> files) {
    Map<Path, Set<String>> byFolder = new HashMap<>();
    for (Path file : files) {
      byFolder
          .computeIfAbsent(file.toAbsolutePath().getParent(), folder -> new HashSet<>())
          .add(String.valueOf(file.getFileName()));
    }
    Map<String, Set<String>> inputs = new HashMap<>();
    byFolder.forEach((folder, names) -> inputs.put(jobFolder.relativize(folder).toString(), names));
    return holdAll(jobFolder, inputs) ? inputs : Map.of();
  }

  boolean holdAll(Path jobFolder, Map<String, Set<String>> inputs) {
    for (Map.Entry<String, Set<String>> folder : inputs.entrySet()) {
      if (!holds(jobFolder.resolve(folder.getKey()).normalize(), folder.getValue())) {
        return false;
      }
    }
    return true;
  }

  private boolean holds(Path folder, Set<String> files) {
    if (files.size() > FEW_FILES) {
      return names(folder).containsAll(files);
    }
    for (String file : files) {
      if (!folder.resolve(file).toFile().exists()) {
        return false;
      }
    }
    return true;
  }

  private Set<String> names(Path folder) {
    Set<String> names = listed.get(folder);
    if (names == null) {
      String[] found = new File(folder.toString()).list();
      names = found == null ? Set.of() : new HashSet<>(Arrays.asList(found));
      listed.put(folder, names);
    }
    return names;
  }
}
