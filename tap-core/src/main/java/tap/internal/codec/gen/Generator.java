package tap.internal.codec.gen;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Builds one hidden class and its only instance.
 *
 * <p>Where it can, the class joins the nest of a user's class, and reaches its members directly.
 * Otherwise it reaches them through method handles held in static final fields, which works for
 * classes of any class loader. Handles are as fast once compiled, but slow to start.
 */
public final class Generator {
  private static final String OBJECT = "java/lang/Object";

  private final Class<?> host;
  private final String name;
  private final String parent;
  private final ClassWriter writer = new FrameWriter();
  private final List<Object> constants = new ArrayList<>();
  private final List<Class<?>> constantTypes = new ArrayList<>();

  /** Starts a class that extends or implements {@code supertype}; profiles show the label. */
  public Generator(Class<?> supertype, String label) {
    this(supertype, label, Generator.class);
  }

  /** The same, for a class that is to reach the members of {@code wanted}. */
  Generator(Class<?> supertype, String label, Class<?> wanted) {
    host =
        wanted.getModule() == Generator.class.getModule() && !wanted.isHidden()
            ? wanted
            : Generator.class;
    String folder = host.getPackageName().replace('.', '/');
    name = folder.isEmpty() ? label : folder + "/" + label;
    String internal = Type.getInternalName(supertype);
    parent = supertype.isInterface() ? OBJECT : internal;
    String[] interfaces = supertype.isInterface() ? new String[] {internal} : new String[0];
    writer.visit(
        Opcodes.V17, Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL, name, null, parent, interfaces);
  }

  /** Starts a public method, to be finished with {@link Code#returns}. */
  public Code method(String method, Class<?> result, Class<?>... parameters) {
    String descriptor = MethodType.methodType(result, parameters).toMethodDescriptorString();
    MethodVisitor visitor = writer.visitMethod(Opcodes.ACC_PUBLIC, method, descriptor, null, null);
    return new Code(this, visitor, result, 1 + parameters.length);
  }

  /** Whether the class may name this one's members, private or not. */
  boolean isNestmateOf(Class<?> type) {
    return host == type;
  }

  void pushConstant(MethodVisitor code, Object value, Class<?> type) {
    code.visitFieldInsn(
        Opcodes.GETSTATIC, name, constantName(constants.size()), Type.getDescriptor(type));
    constants.add(value);
    constantTypes.add(type);
  }

  /** Defines the class and returns its instance. */
  public Object instantiate() {
    Code constructor = method("<init>", void.class);
    constructor.load(Object.class, 0);
    constructor.visitor().visitMethodInsn(Opcodes.INVOKESPECIAL, parent, "<init>", "()V", false);
    constructor.returns();
    initializeConstants();
    try {
      return MethodHandles.privateLookupIn(host, MethodHandles.lookup())
          .defineHiddenClassWithClassData(
              writer.toByteArray(),
              constants.toArray(),
              true,
              MethodHandles.Lookup.ClassOption.NESTMATE)
          .lookupClass()
          .getConstructor()
          .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot define " + name, e);
    }
  }

  private void initializeConstants() {
    if (constants.isEmpty()) {
      return;
    }
    MethodVisitor visitor = writer.visitMethod(Opcodes.ACC_STATIC, "<clinit>", "()V", null, null);
    Code code = new Code(this, visitor, void.class, 0);
    code.call(MethodHandles.class, "lookup");
    visitor.visitLdcInsn("_");
    visitor.visitLdcInsn(Type.getType(Object[].class));
    code.call(
        MethodHandles.class, "classData", MethodHandles.Lookup.class, String.class, Class.class);
    int data = code.cast(Object[].class).store(Object[].class);
    int access = Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_FINAL;
    for (int i = 0; i < constants.size(); i++) {
      String descriptor = Type.getDescriptor(constantTypes.get(i));
      writer.visitField(access, constantName(i), descriptor, null, null);
      code.element(data, i).cast(constantTypes.get(i));
      visitor.visitFieldInsn(Opcodes.PUTSTATIC, name, constantName(i), descriptor);
    }
    code.returns();
  }

  private static String constantName(int index) {
    return "c".concat(Integer.toString(index));
  }

  private static final class FrameWriter extends ClassWriter {
    FrameWriter() {
      super(COMPUTE_FRAMES);
    }

    @Override
    protected String getCommonSuperClass(String first, String second) {
      return OBJECT;
    }
  }
}
