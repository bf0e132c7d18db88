package tap.internal.fingerprint.code;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** A followed class as its file describes it. Members are sorted, so moving one changes nothing. */
public final class ClassCode {
  public final Class<?> type;
  public final ClassNode node;

  /** The instance fields, by name. */
  public final Map<String, FieldNode> fields = new TreeMap<>();

  /** By name and descriptor. */
  public final Map<String, MethodCode> methods = new TreeMap<>();

  private @Nullable Initialiser initialiser;

  private ClassCode(Class<?> type, ClassNode node) {
    this.type = type;
    this.node = node;
    for (FieldNode field : node.fields) {
      if ((field.access & Opcodes.ACC_STATIC) == 0) {
        fields.put(field.name, field);
      }
    }
    for (MethodNode method : node.methods) {
      if (!method.name.equals("$deserializeLambda$")) {
        methods.put(method.name + method.desc, new MethodCode(this, method));
      }
    }
  }

  /** Null when the file is damaged, or newer than ASM knows. */
  static @Nullable ClassCode parse(Class<?> type, byte[] bytes) {
    try {
      ClassNode node = new ClassNode();
      new ClassReader(bytes).accept(node, ClassReader.SKIP_FRAMES);
      return new ClassCode(type, node);
    } catch (IllegalArgumentException | IndexOutOfBoundsException damaged) {
      return null;
    }
  }

  public Initialiser initialiser() {
    if (initialiser == null) {
      initialiser = new Initialiser(this);
    }
    return initialiser;
  }

  public String label() {
    return Names.label(type.getName());
  }

  /** The annotations that running code can see, less those in which compilers list members. */
  public static List<AnnotationNode> annotations(@Nullable List<AnnotationNode> visible) {
    List<AnnotationNode> kept = new ArrayList<>();
    for (AnnotationNode each : visible == null ? List.<AnnotationNode>of() : visible) {
      if (!each.desc.startsWith("Lkotlin/") && !each.desc.startsWith("Lscala/reflect/")) {
        kept.add(each);
      }
    }
    return kept;
  }
}
