package tap.internal.fingerprint;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Takes the fingerprints of one run. So far it finds all code unreadable, so nothing is skipped.
 */
public final class Fingerprinter {
  private final Class<?> mainClass;

  /** Starts a run. */
  public Fingerprinter(Class<?> mainClass, List<String> userPackages, @Nullable Path cacheFolder) {
    this.mainClass = mainClass;
  }

  /** Fingerprints every stage of a run, each given by its roots. */
  public List<Fingerprint> ofStages(List<? extends List<?>> stages) {
    List<Fingerprint> all = new ArrayList<>();
    for (List<?> roots : stages) {
      all.add(of(roots));
    }
    return all;
  }

  /** Fingerprints one stage. */
  public Fingerprint of(List<?> roots) {
    Undeclared all = new Undeclared(Undeclared.Kind.UNREADABLE_CODE, mainClass.getName(), "it");
    return new Fingerprint(digest(roots), Map.of(), List.of(all), List.of());
  }

  /** A digest of an object graph by value. */
  public String digest(@Nullable Object value) {
    return UUID.randomUUID().toString();
  }

  /** Stores library checksums for later runs. */
  public void saveCache() {}
}
