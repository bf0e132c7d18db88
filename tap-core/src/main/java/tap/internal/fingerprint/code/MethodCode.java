package tap.internal.fingerprint.code;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import tap.internal.fingerprint.Hash;

/** One method of a followed class. Positions count instructions, not labels or line numbers. */
public final class MethodCode {
  public final ClassCode owner;
  public final MethodNode node;
  public final String name;

  /** Its digest, once {@link CodeDigest} has taken it. */
  @Nullable Hash digest;

  private final List<Site> sites = new ArrayList<>();

  /** For each of ASM's nodes, the position of the first instruction at or after it. */
  private int[] positions = {};

  private @Nullable DataFlow flow;

  MethodCode(ClassCode owner, MethodNode node) {
    this.owner = owner;
    this.node = node;
    this.name = node.name;
  }

  /** The instructions, in order. */
  public List<Site> sites() {
    if (positions.length != node.instructions.size()) {
      positions = new int[node.instructions.size()];
      int at = 0;
      for (AbstractInsnNode each : node.instructions) {
        positions[at++] = sites.size();
        if (each.getOpcode() >= 0) {
          sites.add(new Site(this, each, sites.size()));
        }
      }
    }
    return sites;
  }

  /** The position of an instruction, or of the one that a label marks. */
  public int positionOf(AbstractInsnNode instruction) {
    sites();
    return positions[node.instructions.indexOf(instruction)];
  }

  public DataFlow flow() {
    if (flow == null) {
      flow = new DataFlow(this);
    }
    return flow;
  }

  public String signature() {
    return name + node.desc;
  }

  public boolean is(int modifiers) {
    return (node.access & modifiers) != 0;
  }

  public boolean isInitialiser() {
    return name.equals("<clinit>");
  }

  /** Whether the compiler made up its name, as for a lambda's body or an accessor. */
  public boolean isNumbered() {
    if (name.contains("$lambda") || name.startsWith("$anonfun$")) {
      return true;
    }
    return is(Opcodes.ACC_SYNTHETIC)
        && !is(Opcodes.ACC_BRIDGE)
        && (name.indexOf('$') >= 0 || (name.equals("<init>") && Names.isNumbered(node.desc)));
  }

  /** The annotations of the method and of its parameters. */
  public List<AnnotationNode> annotations() {
    List<AnnotationNode> all = ClassCode.annotations(node.visibleAnnotations);
    if (node.visibleParameterAnnotations != null) {
      for (List<AnnotationNode> ofParameter : node.visibleParameterAnnotations) {
        all.addAll(ClassCode.annotations(ofParameter));
      }
    }
    return all;
  }

  /** Its name for people, the same however the compiler numbered things. */
  public String label() {
    String type = owner.label();
    if (Names.isNumbered(owner.type.getName())) {
      return "an inner class of " + type;
    }
    if (name.startsWith("lambda$") && name.indexOf('$', 7) > 0) {
      return "a lambda in " + type + "." + name.substring(7, name.indexOf('$', 7));
    }
    if (name.contains("$lambda")) {
      return "a lambda in " + type + "." + name.substring(0, name.indexOf("$lambda"));
    }
    return switch (name) {
      case "<init>" -> "the constructor of " + type;
      case "<clinit>" -> "the static initialiser of " + type;
      case "" -> "a method reference in " + type;
      default -> type + "." + name;
    };
  }

  /** A method that does nothing but make the call that a method reference stands for. */
  public static MethodCode calling(ClassCode host, Handle target) {
    MethodInsnNode call = Site.callOf(target);
    List<Type> types = new ArrayList<>(List.of(Type.getArgumentTypes(call.desc)));
    boolean constructs = call.name.equals("<init>");
    if (call.getOpcode() != Opcodes.INVOKESTATIC && !constructs) {
      types.add(0, Type.getObjectType(call.owner));
    }
    Type result = constructs ? Type.getObjectType(call.owner) : Type.getReturnType(call.desc);
    String descriptor = Type.getMethodDescriptor(result, types.toArray(new Type[0]));
    MethodNode node = new MethodNode(Opcodes.ACC_STATIC, "", descriptor, null, null);
    if (constructs) {
      node.visitTypeInsn(Opcodes.NEW, call.owner);
      node.visitInsn(Opcodes.DUP);
    }
    for (Type type : types) {
      node.visitVarInsn(type.getOpcode(Opcodes.ILOAD), node.maxLocals);
      node.maxLocals += type.getSize();
    }
    node.instructions.add(call);
    node.visitInsn(result.getOpcode(Opcodes.IRETURN));
    node.maxStack = node.maxLocals + 2;
    return new MethodCode(host, node);
  }
}
