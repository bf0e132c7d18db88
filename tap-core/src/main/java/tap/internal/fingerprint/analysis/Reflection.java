package tap.internal.fingerprint.analysis;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.FieldNode;
import tap.internal.fingerprint.Hash;
import tap.internal.fingerprint.code.ClassCode;
import tap.internal.fingerprint.code.Hierarchy;
import tap.internal.fingerprint.code.MethodCode;
import tap.internal.fingerprint.code.Names;
import tap.internal.fingerprint.outside.JvmDefaults;

/** Reaches the code that Tap, a library or the user may call by reflection. */
final class Reflection {
  private static final Pattern CLASS_NAME = Pattern.compile("L([^;<]+)");

  /** Code looks members up by names that cannot be traced, in any class that it has at hand. */
  boolean looksUpMembers;

  /** The names by which code looks members up. */
  final Set<String> membersLookedUp = new HashSet<>();

  boolean looksUpConstructors;

  /** A library is called that may bind any object, as a JSON mapper does. */
  boolean callsBinder;

  private final Reach reach;
  private final Set<Class<?>> mentioned = new LinkedHashSet<>();
  private final Set<Class<?>> bound = new HashSet<>();
  private final Set<Class<?>> listened = new HashSet<>();
  private final Set<Class<?>> ordered = new HashSet<>();
  private final Set<Class<?>> annotationTypes = new HashSet<>();

  Reflection(Reach reach) {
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
    MethodCode usual = code.methods.get(usualConstructor(code));
    reach.method(usual);
    if (usual == null) {
      constructors(code);
    }
    if (extendsTap(type)) {
      return;
    }
    bind(type, false);
    for (ClassCode each : reach.program.lineage(type)) {
      Hierarchy.fieldClasses(each.type).forEach(this::mention);
    }
    if (type.isSealed()) {
      List.of(type.getPermittedSubclasses()).forEach(this::mention);
    }
  }

  /** A subclass such as {@code new TypeReference<List<Rate>>() {}} hands classes to a library. */
  void typeArgumentsOf(Class<?> type) {
    Class<?> parent = type.getSuperclass();
    if (parent != null && reach.program.library(parent) != null) {
      Hierarchy.fieldClasses(type).forEach(this::mention);
    }
  }

  /** Follows reflection into the classes that have instances. */
  void followInto(Collection<Class<?>> instantiated) {
    for (Class<?> type : List.copyOf(instantiated)) {
      if (looksUpMembers || !membersLookedUp.isEmpty()) {
        members(type);
      }
      if ((callsBinder || looksUpMembers) && !extendsTap(type) && ordered.add(type)) {
        fieldOrder(type);
      }
      if (callsBinder && !extendsTap(type) && bound.add(type)) {
        bind(type, true);
      }
      if (listened.add(type)) {
        callbacks(type);
      }
      ClassCode code = reach.program.code(type);
      if ((looksUpConstructors || callsBinder) && code != null && mentioned.contains(type)) {
        constructors(code);
      }
    }
  }

  /** Reaches the methods that Guava's event bus finds by their annotation. */
  private void callbacks(Class<?> type) {
    for (ClassCode code : reach.program.lineage(type)) {
      for (MethodCode method : code.methods.values()) {
        if (method.annotations().stream().anyMatch(each -> each.desc.endsWith("/Subscribe;"))) {
          reach.method(method);
        }
      }
    }
  }

  /** Reflection lists fields as they are declared, and a JSON library writes them in that order. */
  private void fieldOrder(Class<?> type) {
    for (ClassCode code : reach.program.lineage(type)) {
      if (code.fields.size() > 1 && !Names.isNumbered(code.type.getName())) {
        Hash order = new Hash().add("order").add(code.type.getName());
        for (FieldNode field : code.node.fields) {
          if (code.fields.containsKey(field.name)) {
            order.add(field.name);
          }
        }
        reach.addCode("the field list of " + code.label(), code.type, order);
      }
    }
  }

  /** The one that Tap calls: a record's canonical constructor, else the one without parameters. */
  private static String usualConstructor(ClassCode code) {
    StringBuilder signature = new StringBuilder("<init>(");
    if (code.node.recordComponents != null) {
      code.node.recordComponents.forEach(component -> signature.append(component.descriptor));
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

  /** Reaches the methods and static fields that may be looked up, but for the entry points. */
  private void members(Class<?> type) {
    if (looksUpMembers) {
      mention(type);
    }
    for (ClassCode code : reach.program.lineage(type)) {
      for (MethodCode method : code.methods.values()) {
        boolean entry =
            method.signature().equals("main([Ljava/lang/String;)V")
                || method.signature().equals("define(Ltap/Tap;)V");
        if (!entry && !method.isNumbered() && !method.isInitialiser() && isLookedUp(method.name)) {
          reach.method(method);
        }
      }
      for (Field field : Hierarchy.fields(code.type)) {
        if (Modifier.isStatic(field.getModifiers()) && isLookedUp(field.getName())) {
          reach.statics.add(field, true);
        }
      }
    }
  }

  boolean isLookedUp(String member) {
    return looksUpMembers || membersLookedUp.contains(member);
  }

  void annotations(MethodCode method) {
    if (method.node.visibleAnnotations != null || method.node.visibleParameterAnnotations != null) {
      annotation(method.annotations(), method.owner.type);
    }
  }

  /** Follows annotations to their default values, and to the classes that they name. */
  private void annotation(@Nullable Object value, Class<?> from) {
    if (value instanceof List<?> values) {
      values.forEach(each -> annotation(each, from));
    } else if (value instanceof AnnotationNode annotation) {
      Class<?> type = reach.program.resolve(Type.getType(annotation.desc).getClassName(), from);
      if (type != null && reach.program.isFollowed(type) && annotationTypes.add(type)) {
        mention(type);
      }
      if (annotation.desc.endsWith("/JsonFormat;")) {
        reach.outside.count(JvmDefaults.LOCALE);
      }
      annotation(annotation.values, from);
    } else if (value instanceof Type named && named.getSort() == Type.OBJECT) {
      Class<?> type = reach.program.resolve(named.getClassName(), from);
      if (type != null) {
        mention(type);
      }
    } else if (value instanceof String[] constant
        && constant[0].endsWith("JsonTypeInfo$Id;")
        && constant[1].endsWith("CLASS")) {
      // The data names the class.
      reach.libraries.countAllCode();
    }
  }

  /** Reaches what binding calls: annotated methods, and the fields' accessors or all accessors. */
  private void bind(Class<?> type, boolean allAccessors) {
    for (ClassCode code : reach.program.lineage(type)) {
      Set<String> fields = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
      fields.addAll(code.fields.keySet());
      for (MethodCode method : code.methods.values()) {
        String property = propertyOf(method);
        boolean ofBuilder =
            allAccessors && code.label().endsWith("Builder") && mentioned.contains(type);
        boolean factory = method.name.equals("valueOf") || method.name.equals("fromString");
        if (isAnnotatedForBinding(method)
            || (allAccessors && factory && mentioned.contains(type))
            || (ofBuilder && !method.isInitialiser() && !method.isNumbered())
            || (!property.isEmpty() && (allAccessors || fields.contains(property)))) {
          reach.method(method);
          if (allAccessors && mentioned.contains(type) && reach.program.isOwn(type)) {
            parametersOf(method);
          }
        }
      }
      annotation(ClassCode.annotations(code.node.visibleAnnotations), code.type);
      for (FieldNode field : code.fields.values()) {
        annotation(ClassCode.annotations(field.visibleAnnotations), code.type);
      }
    }
  }

  /** A library that binds through a setter or a creator makes the objects that it takes. */
  private void parametersOf(MethodCode method) {
    String types = Objects.requireNonNullElse(method.node.signature, method.node.desc);
    Matcher name = CLASS_NAME.matcher(types).region(types.indexOf('('), types.indexOf(')'));
    while (name.find()) {
      Class<?> type = reach.program.resolve(name.group(1), method.owner.type);
      if (type != null && reach.program.isFollowed(type)) {
        mention(type);
      }
    }
  }

  private static boolean isAnnotatedForBinding(MethodCode method) {
    return method.annotations().stream().anyMatch(each -> !each.desc.startsWith("Ljava/"));
  }

  /** What follows the prefix in a getter's or setter's name; empty for other methods. */
  private static String propertyOf(MethodCode method) {
    String name = method.name;
    boolean getter =
        (name.startsWith("get") || name.startsWith("is")) && method.node.desc.startsWith("()");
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

  /** Whether code that is not followed may read the fields of a class's objects. */
  boolean exposes(Class<?> type) {
    return !extendsTap(type) && (callsBinder || looksUpMembers || type.isRecord() || binds(type));
  }

  /** A mapper, an aggregate or the main class is not a record. */
  private boolean extendsTap(Class<?> type) {
    return Hierarchy.of(type).stream().anyMatch(reach.program::isTap);
  }
}
