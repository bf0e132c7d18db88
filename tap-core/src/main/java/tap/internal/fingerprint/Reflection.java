package tap.internal.fingerprint;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import tap.internal.fingerprint.Ownership.Owner;

/** Reaches the user's code that Tap, a library or the user may call by reflection. */
final class Reflection {
  /** The user's code looks members up by name, in any class that it has at hand. */
  boolean looksUpMembers;

  boolean looksUpConstructors;

  /** A library is called, and may bind any object as a JSON mapper does. */
  boolean callsLibrary;

  private final Program program;
  private final Reach reach;
  private final Set<Class<?>> mentioned = new HashSet<>();
  private final Set<Class<?>> exposed = new HashSet<>();

  Reflection(Program program, Reach reach) {
    this.program = program;
    this.reach = reach;
  }

  /** Notes that a {@code Class} is at hand, so that instances may be made and filled. */
  void mention(Class<?> type) {
    if (type.isArray()) {
      mention(type.getComponentType());
      return;
    }
    ClassCode code = reach.use(type);
    if (code == null || !mentioned.add(type)) {
      return;
    }
    reach.instantiate(type);
    MethodCode usual = code.methods.get(usualConstructor(type));
    reach.method(usual);
    if (usual == null) {
      constructors(code);
    }
    if (extendsTap(type)) {
      return;
    }
    bind(type, false);
    for (ClassCode each : program.lineage(type)) {
      for (Class<?> held : Hierarchy.fieldClasses(each.type)) {
        mention(held);
      }
    }
    if (type.isSealed()) {
      for (Class<?> permitted : type.getPermittedSubclasses()) {
        mention(permitted);
      }
    }
  }

  /** Follows reflection into the classes that have instances. */
  void followInto(Collection<Class<?>> instantiated) {
    for (Class<?> type : List.copyOf(instantiated)) {
      if (looksUpMembers) {
        everythingIn(type);
      } else if (callsLibrary && !extendsTap(type)) {
        bind(type, true);
      }
      ClassCode code = program.code(type);
      if ((looksUpConstructors || callsLibrary) && code != null && mentioned.contains(type)) {
        constructors(code);
      }
    }
  }

  /** The one that Tap calls: a record's canonical constructor, else the one without parameters. */
  private static String usualConstructor(Class<?> type) {
    StringBuilder signature = new StringBuilder("<init>(");
    if (type.isRecord()) {
      for (RecordComponent component : type.getRecordComponents()) {
        signature.append(Type.getDescriptor(component.getType()));
      }
    }
    return signature.append(")V").toString();
  }

  /** Reaches all of a class's constructors, or an annotation's default values. */
  private void constructors(ClassCode code) {
    for (MethodCode method : code.methods.values()) {
      if (method.name.equals("<init>") || code.type.isAnnotation()) {
        reach.method(method);
      }
    }
  }

  /** Reaches every method and static field of a class, but for the program's entry points. */
  void everythingIn(Class<?> type) {
    if (reach.use(type) == null || !exposed.add(type)) {
      return;
    }
    mention(type);
    for (ClassCode code : program.lineage(type)) {
      for (MethodCode method : code.methods.values()) {
        boolean entry =
            (method.name.equals("main") && method.descriptor.equals("([Ljava/lang/String;)V"))
                || (method.name.equals("define") && method.descriptor.equals("(Ltap/Tap;)V"));
        if (!entry && !method.isNumbered() && !method.name.equals("<clinit>")) {
          reach.method(method);
        }
      }
      for (Field field : code.type.getDeclaredFields()) {
        if (Modifier.isStatic(field.getModifiers())) {
          reach.statics.access(field, StaticUse.READ, false);
        }
      }
    }
  }

  /** Follows the user's annotations, and the classes that any annotation names. */
  void annotations(List<Object> constants, Class<?> from) {
    boolean inAnnotation = false;
    for (Object constant : constants) {
      Class<?> type = null;
      if (constant instanceof String text && text.startsWith("@L") && text.endsWith(";")) {
        inAnnotation = true;
        type = Program.resolve(text.substring(2, text.length() - 1), from);
        type = program.code(type) == null ? null : type;
      } else if (inAnnotation && constant instanceof Type named) {
        type = Program.resolve(named.getClassName(), from);
      }
      if (type != null) {
        mention(type);
      }
    }
  }

  /** Reaches what binding calls: annotated methods, and the fields' accessors or all accessors. */
  private void bind(Class<?> type, boolean allAccessors) {
    for (ClassCode code : program.lineage(type)) {
      Set<String> fields = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
      fields.addAll(code.fields.keySet());
      for (MethodCode method : code.methods.values()) {
        String property = propertyOf(method);
        if (!method.annotations.isEmpty()
            || (!property.isEmpty() && (allAccessors || fields.contains(property)))) {
          reach.method(method);
        }
      }
      annotations(code.header, code.type);
      for (List<Object> field : code.fields.values()) {
        annotations(field, code.type);
      }
    }
  }

  /** What follows the prefix in a getter's or setter's name; empty for other methods. */
  private static String propertyOf(MethodCode method) {
    String name = method.name;
    boolean getter =
        (name.startsWith("get") || name.startsWith("is")) && method.descriptor.startsWith("()");
    return !method.is(Opcodes.ACC_STATIC) && (getter || name.startsWith("set"))
        ? name.substring(name.startsWith("is") ? 2 : 3)
        : "";
  }

  /** Whether Tap or a library may fill the fields of a class's objects with data. */
  boolean binds(Class<?> type) {
    for (Class<?> each : mentioned) {
      if (type.isAssignableFrom(each) && !each.isEnum() && !extendsTap(each)) {
        return true;
      }
    }
    return false;
  }

  /** A mapper, an aggregate or the main class is not a record. */
  private boolean extendsTap(Class<?> type) {
    for (Class<?> parent : Hierarchy.of(type)) {
      if (program.ownerOf(parent) == Owner.TAP) {
        return true;
      }
    }
    return false;
  }
}
