package tap.internal.avro;

import java.util.HashSet;
import java.util.Set;
import tap.type.Field;
import tap.type.Pair;
import tap.type.RecordType;
import tap.type.Row;
import tap.type.StoredValue;

/**
 * The classes that a file may name in an {@code Object} field. Building one runs its initializer,
 * constructor and {@code hashCode} on the file's values, so the reader decides, by name and before
 * anything is loaded.
 */
public final class TrustedClasses {
  private final Set<String> packages = new HashSet<>();
  private final boolean all;

  TrustedClasses(RecordType<?> declared, AvroOptions options) {
    this.all = options.ownFiles();
    packages.addAll(options.trustedPackages());
    packages.addAll(packagesOf(declared));
  }

  /** The packages of a record type's own classes. */
  public static Set<String> packagesOf(RecordType<?> type) {
    Set<String> own = new HashSet<>();
    addPackages(type, new HashSet<>(), own);
    return own;
  }

  private static void addPackages(
      RecordType<?> type, Set<RecordType<?>> seen, Set<String> packages) {
    if (!seen.add(type)) {
      return;
    }
    switch (type.kind()) {
      case LIST, SET, ARRAY -> addPackages(type.element(), seen, packages);
      case MAP -> {
        addPackages(type.mapKey(), seen, packages);
        addPackages(type.mapValue(), seen, packages);
      }
      case UNION -> type.branches().forEach(branch -> addPackages(branch, seen, packages));
      case RECORD, ENUM -> {
        String own = type.javaClass().getPackageName();
        if (!type.isTuple() && !own.startsWith("org.apache.avro.")) {
          packages.add(own);
        }
        for (Field field : type.fields()) {
          addPackages(field.type(), seen, packages);
        }
      }
      default -> {}
    }
  }

  /** Throws {@link BadDatum} unless the class, or the array's element class, may be built. */
  void check(String name) {
    if (all) {
      return;
    }
    String element = name.substring(name.lastIndexOf('[') + 1);
    if (name.startsWith("[")) {
      if (element.length() < 2) {
        return; // An array of primitives.
      }
      element = element.substring(1, element.length() - 1);
    }
    String owner = element.substring(0, Math.max(0, element.lastIndexOf('.')));
    // Of the JDK's classes, only scalars, enums and containers are record types at all.
    if (!packages.contains(owner)
        && !element.startsWith("java.")
        && !element.equals(Pair.class.getName())
        && !element.equals(Row.class.getName())
        && !element.equals(StoredValue.class.getName())) {
      throw new BadDatum(
          "the file asks for an object of the class "
              + element
              + ", whose package the record type does not use. If you trust the file, read it with"
              + " the format's trustPackage(\""
              + owner
              + "\")");
    }
  }
}
