package tap.internal.fields;

import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodInsnNode;
import tap.internal.type.Lambdas;

/**
 * The method that a call, a lambda or a method reference names.
 *
 * @param opcode how it is invoked, or {@code NEW} for a reference to a constructor
 * @param captured what a lambda passes before its own arguments
 */
record CallTarget(
    int opcode, Class<?> owner, String name, String descriptor, List<@Nullable Object> captured) {

  static CallTarget of(MethodInsnNode call, MethodBody caller) {
    return new CallTarget(
        call.getOpcode(), caller.resolve(call.owner), call.name, call.desc, List.of());
  }

  /** The one abstract method of a functional interface. */
  static Method abstractMethod(Class<?> face) {
    for (Method method : face.getMethods()) {
      if (Modifier.isAbstract(method.getModifiers())) {
        return method;
      }
    }
    throw new IllegalArgumentException(face + " is not a functional interface");
  }

  static CallTarget of(Method method) {
    return new CallTarget(
        Opcodes.INVOKEVIRTUAL,
        method.getDeclaringClass(),
        method.getName(),
        org.objectweb.asm.Type.getMethodDescriptor(method),
        List.of());
  }

  /** What a serializable lambda runs for a call; null for anything else, such as an overload. */
  static @Nullable CallTarget ofLambda(Object function, CallTarget call) {
    SerializedLambda lambda = function.getClass().isHidden() ? Lambdas.describe(function) : null;
    if (lambda == null
        || !call.names(
            lambda.getFunctionalInterfaceMethodName(),
            lambda.getFunctionalInterfaceMethodSignature())) {
      return null;
    }
    List<@Nullable Object> captured = new ArrayList<>();
    for (int i = 0; i < lambda.getCapturedArgCount(); i++) {
      captured.add(lambda.getCapturedArg(i));
    }
    return new CallTarget(
        opcode(lambda.getImplMethodKind()),
        MethodBody.load(lambda.getImplClass(), function.getClass()),
        lambda.getImplMethodName(),
        lambda.getImplMethodSignature(),
        captured);
  }

  /** The instruction that a kind of method handle stands for. */
  static int opcode(int handleKind) {
    return switch (handleKind) {
      case Opcodes.H_INVOKESTATIC -> Opcodes.INVOKESTATIC;
      case Opcodes.H_INVOKESPECIAL -> Opcodes.INVOKESPECIAL;
      case Opcodes.H_NEWINVOKESPECIAL -> Opcodes.NEW;
      default -> Opcodes.INVOKEVIRTUAL;
    };
  }

  boolean names(String method, String methodDescriptor) {
    return name.equals(method) && descriptor.equals(methodDescriptor);
  }

  boolean isVirtual() {
    return opcode == Opcodes.INVOKEVIRTUAL || opcode == Opcodes.INVOKEINTERFACE;
  }

  /** Whether this is {@code context.write(record)}, if it is called on a context. */
  boolean isWrite() {
    return names("write", "(Ljava/lang/Object;)V");
  }

  /** The code that runs whatever the receiver is, or null. */
  @Nullable MethodBody fixedBody() {
    return MethodBody.isJdk(owner) ? null : MethodBody.fixed(owner, opcode, name, descriptor);
  }

  /** The code that runs on a receiver of exactly this class, or null. */
  @Nullable MethodBody bodyIn(Class<?> receiver) {
    return MethodBody.isJdk(receiver)
        ? null
        : MethodBody.virtual(receiver, owner, name, descriptor);
  }

  /**
   * Whether this is a method of the JDK that changes nothing, and gives equal results each time.
   */
  boolean isPureInJdk() {
    String type = owner.getName();
    if (Collection.class.isAssignableFrom(owner) || Map.class.isAssignableFrom(owner)) {
      return type.startsWith("java.util.")
          && " contains containsKey get getOrDefault isEmpty of size ".contains(" " + name + " ");
    } else if (type.startsWith("java.time.")) {
      return !name.equals("now") && !type.endsWith("Clock") && !type.endsWith("Builder");
    }
    return switch (type) {
      case "java.lang.String" -> !name.equals("getChars");
      case "java.lang.Math" -> !name.equals("random");
      case "java.lang.Object", "java.lang.Enum" ->
          name.equals("equals") || name.equals("getClass") || owner == Enum.class;
      case "java.util.Objects" -> !descriptor.contains("Supplier") && !name.equals("compare");
      case "java.util.regex.Matcher" -> name.equals("matches") || name.equals("find");
      case "java.util.regex.Pattern", "java.util.UUID" -> !name.equals("randomUUID");
      case "java.lang.Boolean", "java.lang.Character" -> true;
      default ->
          (Number.class.isAssignableFrom(owner) && type.matches("java\\.(lang|math)\\.\\w+"))
              || (owner.isEnum() && " equals name ordinal compareTo ".contains(" " + name + " "));
    };
  }
}
