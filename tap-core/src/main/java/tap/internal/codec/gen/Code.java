package tap.internal.codec.gen;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** The body of one generated method. Each call appends instructions for the operand stack. */
public final class Code {
  private final Generator owner;
  private final MethodVisitor visitor;
  private final Class<?> result;
  private int nextLocal;

  Code(Generator owner, MethodVisitor visitor, Class<?> result, int firstFreeLocal) {
    this.owner = owner;
    this.visitor = visitor;
    this.result = result;
    this.nextLocal = firstFreeLocal;
    visitor.visitCode();
  }

  MethodVisitor visitor() {
    return visitor;
  }

  boolean isNestmateOf(Class<?> type) {
    return owner.isNestmateOf(type);
  }

  /** Pushes an object that the JIT compiler treats as a constant. */
  public Code constant(Object value, Class<?> type) {
    owner.pushConstant(visitor, value, type);
    return this;
  }

  /** Pushes an int. */
  public Code push(int value) {
    visitor.visitLdcInsn(value);
    return this;
  }

  /** Pushes a parameter or a local variable. */
  public Code load(Class<?> type, int local) {
    visitor.visitVarInsn(Type.getType(type).getOpcode(Opcodes.ILOAD), local);
    return this;
  }

  /** Pops into a new local variable, and returns its number. */
  public int store(Class<?> type) {
    int local = nextLocal;
    nextLocal += Type.getType(type).getSize();
    visitor.visitVarInsn(Type.getType(type).getOpcode(Opcodes.ISTORE), local);
    return local;
  }

  /** Pushes an element of the object array in a local variable. */
  public Code element(int array, int index) {
    load(Object.class, array).push(index);
    visitor.visitInsn(Opcodes.AALOAD);
    return this;
  }

  /** Casts the top of the stack. */
  public Code cast(Class<?> type) {
    if (type != Object.class) {
      visitor.visitTypeInsn(Opcodes.CHECKCAST, Type.getInternalName(type));
    }
    return this;
  }

  /** Boxes the top of the stack if {@code type} is primitive. */
  public Code box(Class<?> type) {
    return type.isPrimitive() ? call(wrapper(type), "valueOf", type) : this;
  }

  /** Unboxes the top of the stack if {@code type} is primitive. */
  public Code unbox(Class<?> type) {
    return type.isPrimitive()
        ? cast(wrapper(type)).call(wrapper(type), type.getName().concat("Value"))
        : this;
  }

  /** Calls a public method, whose receiver and arguments are on the stack. */
  public Code call(Class<?> type, String name, Class<?>... parameters) {
    Method method;
    try {
      method = type.getMethod(name, parameters);
    } catch (NoSuchMethodException e) {
      throw new LinkageError(e.getMessage(), e);
    }
    int virtual = type.isInterface() ? Opcodes.INVOKEINTERFACE : Opcodes.INVOKEVIRTUAL;
    visitor.visitMethodInsn(
        Modifier.isStatic(method.getModifiers()) ? Opcodes.INVOKESTATIC : virtual,
        Type.getInternalName(type),
        name,
        Type.getMethodDescriptor(method),
        type.isInterface());
    return this;
  }

  /** Calls a handle with local variables as its arguments. */
  public Code invoke(MethodHandle handle, int... locals) {
    constant(handle, MethodHandle.class);
    for (int i = 0; i < locals.length; i++) {
      load(handle.type().parameterType(i), locals[i]);
    }
    visitor.visitMethodInsn(
        Opcodes.INVOKEVIRTUAL,
        "java/lang/invoke/MethodHandle",
        "invokeExact",
        handle.type().toMethodDescriptorString(),
        false);
    return this;
  }

  /** Returns the top of the stack, and ends the method. */
  public void returns() {
    visitor.visitInsn(Type.getType(result).getOpcode(Opcodes.IRETURN));
    visitor.visitMaxs(0, 0);
    visitor.visitEnd();
  }

  private static Class<?> wrapper(Class<?> primitive) {
    return MethodType.methodType(primitive).wrap().returnType();
  }
}
