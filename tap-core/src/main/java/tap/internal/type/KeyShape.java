package tap.internal.type;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;
import tap.type.Field;
import tap.type.KeyPart;
import tap.type.Kind;
import tap.type.Pair;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * What is known of a key's values, including what erasure hides: the halves of the pair, or the
 * elements of the list, that a lambda builds. What cannot be told is {@link RecordType#any}.
 *
 * @param parts null unless it is a pair, or a list of a known length
 */
public record KeyShape(RecordType<?> type, @Nullable List<KeyShape> parts) {
  private static final KeyShape UNKNOWN = new KeyShape(RecordType.any(), null);
  private static final String PAIR = Type.getInternalName(Pair.class);

  /** The shape of a key's part. */
  public static KeyShape of(KeyPart<?> part) {
    boolean erased = part.type().kind() == Kind.ANY || part.type().javaClass() == Pair.class;
    KeyShape found =
        erased && part.function().isPresent() ? ofResult(part.function().get()) : UNKNOWN;
    return found.type.kind() == Kind.ANY ? of(part.type()) : found;
  }

  private static KeyShape of(RecordType<?> type) {
    if (type.javaClass() != Pair.class) {
      return new KeyShape(type, null);
    }
    List<Field> halves = type.fields();
    return new KeyShape(type, List.of(of(halves.get(0).type()), of(halves.get(1).type())));
  }

  /** False if no value of this shape can equal one of the other. */
  public boolean canEqual(KeyShape other) {
    if (type.kind() == Kind.ANY || other.type.kind() == Kind.ANY) {
      return true;
    } else if (parts == null || other.parts == null) {
      // A generic class has lost its arguments, so only scalars are compared.
      return (!type.kind().isScalar() && !other.type.kind().isScalar())
          || TypeTraits.canEqual(type, other.type);
    }
    boolean same = type.kind() == other.type.kind() && parts.size() == other.parts.size();
    for (int i = 0; same && i < parts.size(); i++) {
      same = parts.get(i).canEqual(other.parts.get(i));
    }
    return same;
  }

  @Override
  public String toString() {
    if (parts == null) {
      return type.toString();
    }
    StringJoiner text = new StringJoiner(", ", type.kind() == Kind.LIST ? "List(" : "Pair(", ")");
    parts.forEach(part -> text.add(part.toString()));
    return text.toString();
  }

  private static KeyShape ofResult(Object function) {
    SerializedLambda lambda = Lambdas.describe(function);
    if (lambda == null) {
      return UNKNOWN;
    }
    ClassLoader loader = function.getClass().getClassLoader();
    try {
      String owner = lambda.getImplClass();
      if (!lambda.getImplMethodName().startsWith("lambda$")) {
        return returned(owner, lambda.getImplMethodName(), lambda.getImplMethodSignature(), loader);
      }
      ClassNode node = new ClassNode();
      try (InputStream in = loader.getResourceAsStream(owner + ".class")) {
        new ClassReader(in).accept(node, ClassReader.SKIP_DEBUG);
      }
      for (MethodNode method : node.methods) {
        if (method.name.equals(lambda.getImplMethodName())) {
          return new Body(owner, method, loader).result();
        }
      }
      return UNKNOWN;
    } catch (IOException
        | ClassNotFoundException
        | AnalyzerException
        | IllegalArgumentException unreadable) {
      return UNKNOWN;
    }
  }

  /** The declared result of a method, with its type arguments. */
  private static KeyShape returned(String owner, String name, String descriptor, ClassLoader loader)
      throws ClassNotFoundException {
    MethodType signature = MethodType.fromMethodDescriptorString(descriptor, loader);
    if (signature.returnType() == Pair.class) {
      for (Method method : load(owner, loader).getDeclaredMethods()) {
        if (method.getName().equals(name) && Type.getMethodDescriptor(method).equals(descriptor)) {
          try {
            return of(RecordType.of(method.getGenericReturnType()));
          } catch (TypeException notStorable) {
            return UNKNOWN;
          }
        }
      }
    }
    return ofClass(signature.wrap().returnType());
  }

  private static KeyShape ofClass(Class<?> type) {
    try {
      boolean exact =
          type.isEnum() || Modifier.isFinal(type.getModifiers()) || type == BigDecimal.class;
      return exact ? of(RecordType.of(type)) : UNKNOWN;
    } catch (TypeException notStorable) {
      return UNKNOWN;
    }
  }

  private static Class<?> load(String name, ClassLoader loader) throws ClassNotFoundException {
    return Class.forName(name.replace('/', '.'), false, loader);
  }

  /** A lambda's code, in which each value on the stack knows the instructions that may make it. */
  private static final class Body {
    private final MethodNode method;
    private final Frame<SourceValue>[] frames;
    private final ClassLoader loader;

    Body(String owner, MethodNode method, ClassLoader loader) throws AnalyzerException {
      this.method = method;
      this.frames = new Analyzer<>(new SourceInterpreter()).analyze(owner, method);
      this.loader = loader;
    }

    KeyShape result() throws ClassNotFoundException {
      List<AbstractInsnNode> returns = new ArrayList<>();
      for (AbstractInsnNode each : method.instructions) {
        if (each.getOpcode() == Opcodes.ARETURN) {
          returns.add(each);
        }
      }
      if (returns.size() != 1) {
        return UNKNOWN;
      }
      return operands(returns.get(0), 1).get(0);
    }

    /** The shapes of the values that an instruction finds on top of the stack. */
    private List<KeyShape> operands(AbstractInsnNode user, int count)
        throws ClassNotFoundException {
      Frame<SourceValue> frame = frames[method.instructions.indexOf(user)];
      List<KeyShape> shapes = new ArrayList<>();
      for (int i = frame.getStackSize() - count; i < frame.getStackSize(); i++) {
        Set<AbstractInsnNode> makers = frame.getStack(i).insns;
        shapes.add(makers.size() == 1 ? madeBy(makers.iterator().next()) : UNKNOWN);
      }
      return shapes;
    }

    private KeyShape madeBy(AbstractInsnNode maker) throws ClassNotFoundException {
      if (maker instanceof MethodInsnNode call) {
        int arguments = Type.getArgumentCount(call.desc);
        if (call.owner.equals(PAIR) && call.name.equals("of")) {
          return pair(operands(call, 2));
        } else if (call.owner.equals("java/util/List")
            && call.name.equals("of")
            && !call.desc.contains("[")) {
          return new KeyShape(RecordType.listOf(RecordType.any()), operands(call, arguments));
        }
        return returned(call.owner, call.name, call.desc, loader);
      } else if (maker instanceof FieldInsnNode field && field.desc.startsWith("L")) {
        return ofClass(load(Type.getType(field.desc).getInternalName(), loader));
      } else if (maker instanceof LdcInsnNode constant && constant.cst instanceof String) {
        return ofClass(String.class);
      } else if (maker.getOpcode() == Opcodes.CHECKCAST) {
        return ofClass(load(((TypeInsnNode) maker).desc, loader));
      }
      return constructed(maker);
    }

    /** The pair that a {@code new}, or the {@code dup} after it, makes. */
    private KeyShape constructed(AbstractInsnNode maker) throws ClassNotFoundException {
      AbstractInsnNode dup = maker.getOpcode() == Opcodes.NEW ? maker.getNext() : maker;
      for (AbstractInsnNode each = dup; each != null; each = each.getNext()) {
        if (each instanceof MethodInsnNode call
            && call.owner.equals(PAIR)
            && call.name.equals("<init>")) {
          Frame<SourceValue> frame = frames[method.instructions.indexOf(call)];
          if (frame.getStack(frame.getStackSize() - 3).insns.contains(dup)) {
            return pair(operands(call, 2));
          }
        }
      }
      return UNKNOWN;
    }

    private static KeyShape pair(List<KeyShape> halves) {
      return new KeyShape(RecordType.pair(RecordType.any(), RecordType.any()), halves);
    }
  }
}
