package tap.internal.fingerprint.analysis;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import tap.internal.fingerprint.Hash;
import tap.internal.fingerprint.code.ClassCode;
import tap.internal.fingerprint.code.CodeDigest;
import tap.internal.fingerprint.code.Library;
import tap.internal.fingerprint.code.Library.Role;
import tap.internal.fingerprint.code.LoadTime;
import tap.internal.fingerprint.code.Origin;
import tap.internal.fingerprint.code.Program;
import tap.internal.jvm.CodeOwner;

/** Counts code that is not followed, by the checksums of its entries. */
final class Libraries {
  private final Reach reach;
  private final Set<String> counted = new HashSet<>();
  private final List<Library> used = new ArrayList<>();
  private boolean countedAll;

  Libraries(Reach reach) {
    this.reach = reach;
  }

  /** Counts a library that counts whole, given one of its classes. */
  void count(Library library, Class<?> member) {
    if (library.role() == Role.SILENT || !counted.add(library.name())) {
      return;
    }
    used.add(library);
    if (library.role() != Role.CLIENT) {
      reach.outside.countProperties(library.name());
    }
    reach.reflection.callsBinder |=
        library.role() == Role.BINDING || library.role() == Role.VOUCHED;
    if (reach.program.wasRebuilt(member)) {
      String name = "library " + library.name() + " (rebuilt while the program ran)";
      reach.parts.addUnrepeatable(name, LoadTime.THIS_JVM);
    }
    countTree(library.name(), member, library.role() == Role.VOUCHED);
  }

  /** The libraries that the stage uses so far, logging and metrics aside. */
  List<Library> used() {
    return List.copyOf(used);
  }

  private void countTree(String name, Class<?> near, boolean withWhatItCalls) {
    String prefix = name.replace('.', '/') + "/";
    reach.program.classPath.consultTree(prefix, "");
    Hash all = new Hash().add(name);
    Set<String> seen = new HashSet<>();
    Set<String> called = new TreeSet<>();
    for (Origin origin : reach.program.originsOfLibrary(near)) {
      for (String entry : origin.names(prefix)) {
        if (seen.add(entry)) {
          all.addUnordered(new Hash().add(entry).add(origin.checksum(entry)));
          if (withWhatItCalls && entry.endsWith(".class")) {
            addClassesNamed(origin.read(entry), called);
          }
        }
      }
    }
    reach.parts.add("library " + name, all);
    Set<String> packages = new HashSet<>();
    for (String each : called) {
      String folder = each.substring(0, each.lastIndexOf('/') + 1);
      if (!each.startsWith(prefix) && !each.startsWith("java/") && packages.add(folder)) {
        countCalled(reach.program.resolve(each, near));
      }
    }
  }

  /**
   * Counts the library of a class that only the JDK or a vouched library calls. It is trusted as
   * its caller is, but another version of it is still a change.
   */
  void countCalled(@Nullable Class<?> type) {
    Program program = reach.program;
    if (type != null && !program.isFollowed(type)) {
      reach.use(type);
    } else if (type != null && counted.add(type.getPackageName())) {
      countTree(type.getPackageName(), type, true);
    }
  }

  private static void addClassesNamed(byte @Nullable [] bytes, Set<String> names) {
    int classTag = 7;
    try {
      ClassReader reader = new ClassReader(Objects.requireNonNull(bytes));
      char[] buffer = new char[reader.getMaxStringLength()];
      for (int item = 1; item < reader.getItemCount(); item++) {
        int offset = reader.getItem(item);
        if (offset > 0 && reader.readByte(offset - 1) == classTag) {
          names.add(reader.readUTF8(offset, buffer));
        }
      }
    } catch (IllegalArgumentException | IndexOutOfBoundsException unreadable) {
      // The JVM cannot load it either.
    }
  }

  /** Counts the team's own code method by method, and all other classes at once. */
  void countAllCode() {
    if (countedAll) {
      return;
    }
    countedAll = true;
    Program program = reach.program;
    for (ClassCode code : program.classesNaming("", program.mainClass)) {
      code.methods.values().forEach(reach::count);
      reach.addCode("class " + code.label(), code.type, CodeDigest.ofShape(program, code));
    }
    program.classPath.consultTree("", ".class");
    Hash others = new Hash();
    for (Origin origin : program.classPath.all(Program.loaderOf(program.mainClass))) {
      for (String entry : origin.names("")) {
        String name = entry.replace('/', '.');
        if (entry.endsWith(".class")
            && !program.isOwn(name.substring(0, Math.max(0, entry.lastIndexOf('/'))))
            && CodeOwner.byName(name.substring(0, entry.lastIndexOf('.'))) != CodeOwner.TAP) {
          others.addUnordered(new Hash().add(origin.checksum(entry)));
        }
      }
    }
    reach.parts.add("some code on the class path", others);
  }
}
