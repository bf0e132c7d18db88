package tap.internal.fingerprint;

import java.lang.reflect.Field;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import tap.internal.fingerprint.Ownership.Owner;
import tap.internal.fingerprint.Undeclared.Kind;

/** Tells a {@link Reach} what each instruction of a reached method leads to. */
final class MethodScan {
  /** Calls that want a {@code Class} for its name or place, not its members. */
  private static final Set<String> NAME_ONLY =
      Names.of(
          "getLogger getLog getName getSimpleName getCanonicalName getPackage getPackageName"
              + " getClassLoader getResource getResourceAsStream desiredAssertionStatus");

  /** The kinds of lambda that reached code makes, as {@link Value#lambdaKind} names them. */
  final Set<String> lambdasMade = new HashSet<>();

  private final Program program;
  private final Reach reach;
  private final IndirectUses indirect;

  MethodScan(Program program, Reach reach) {
    this.program = program;
    this.reach = reach;
    this.indirect = new IndirectUses(program);
  }

  static String describe(String owner, Instruction call) {
    String type = ClassCode.label(owner);
    return call.name.equals("<init>") ? "new " + type : type + "." + call.name;
  }

  void scan(MethodCode method) {
    Class<?> from = method.owner.type;
    reach.reflection.annotations(method.annotations, from);
    for (int i = 0; i < method.instructions.size(); i++) {
      Instruction each = method.instructions.get(i);
      if (each.isCall()) {
        call(each, method, i);
        Field returned = indirect.returnedBy(each, method);
        if (returned != null) {
          use(returned, method, i);
        }
      } else if (each.isStaticAccess()) {
        staticAccess(each, method, i);
      } else if (each.opcode == Opcodes.NEW
          || each.opcode == Opcodes.CHECKCAST
          || each.opcode == Opcodes.GETFIELD) {
        // A cast or a field is the only sign of an object that Tap or a library made.
        instantiate(each.owner, from);
      } else if (each.opcode == Opcodes.LDC && each.constants.get(0) instanceof Type type) {
        if (!NAME_ONLY.contains(method.instructions.get(method.stack().consumerOf(i)).name)) {
          mention(type, from);
        }
      } else {
        if (each.opcode == Opcodes.INVOKEDYNAMIC && each.descriptor.endsWith(";")) {
          String made = Type.getReturnType(each.descriptor).getClassName();
          lambdasMade.add(Value.lambdaKind(from.getName(), made));
          instantiate(made, from);
        }
        for (Object constant : each.constants) {
          constant(constant, method, i, each.line);
        }
      }
    }
  }

  /** Follows a lambda found in a value, as if its class had just made it. */
  void lambda(Value.Lambda lambda) {
    ClassCode host = reach.use(lambda.host());
    if (host == null) {
      // Tap or a library wrote it, and its own digest stands for the code.
      return;
    }
    Instruction call = Instruction.of(lambda.body());
    MethodCode body = host.methods.get(call.name + call.descriptor);
    if (body != null && body.isNumbered()) {
      reach.parts.add("code of " + body.label(), CodeDigest.ofCall(program, host.type, call));
    } else if (call.name.startsWith("lambda$")) {
      reach.unreadable(host.type);
    }
    constant(lambda.body(), new MethodCode(host, 0, "", "()V"), 0, 0);
  }

  private void constant(Object constant, MethodCode method, int index, int line) {
    if (constant instanceof String text) {
      reach.lookups.text(text, method.owner.type);
      JvmDefaults.countText(text, reach.parts);
    } else if (constant instanceof Handle handle) {
      Instruction call = Instruction.of(handle);
      call.line = line;
      if (handle.getTag() == Opcodes.H_NEWINVOKESPECIAL) {
        instantiate(call.owner, method.owner.type);
      }
      if (call.isCall() && !call.owner.startsWith("java/lang/invoke/")) {
        call(call, method, index);
      }
    } else if (constant instanceof ConstantDynamic dynamic) {
      constant(dynamic.getBootstrapMethod(), method, index, line);
      for (int i = 0; i < dynamic.getBootstrapMethodArgumentCount(); i++) {
        constant(dynamic.getBootstrapMethodArgument(i), method, index, line);
      }
    }
  }

  private void call(Instruction call, MethodCode caller, int index) {
    if (call.owner.startsWith("java/")) {
      jdkCall(call.owner, call, caller, index);
      return;
    }
    Class<?> type = call.owner.startsWith("[") ? null : resolve(call.owner, caller.owner.type);
    if (type == null) {
      return;
    }
    String signature = call.name + call.descriptor;
    if (reach.use(type) != null) {
      if (call.opcode == Opcodes.INVOKEVIRTUAL || call.opcode == Opcodes.INVOKEINTERFACE) {
        reach.virtualCall(type, signature);
      }
      if (reach.dispatch(type, signature)) {
        return;
      }
    }
    while (program.ownerOf(type) == Owner.USER && type.getSuperclass() != null) {
      type = type.getSuperclass();
    }
    reach.use(type);
    if (program.ownerOf(type) == Owner.JDK) {
      jdkCall(Type.getInternalName(type), call, caller, index);
    } else if (program.ownerOf(type) == Owner.LIBRARY) {
      if (JdkCalls.usesFile(call)) {
        reach.files.add(caller, index, call, describe(call.owner, call));
      }
      reach.lookups.call(call, caller, index);
    }
  }

  private void jdkCall(String owner, Instruction call, MethodCode caller, int index) {
    Kind kind = JdkCalls.kindOf(owner, call.name, call.descriptor);
    if (kind == Kind.FILE) {
      reach.files.add(caller, index, call, describe(owner, call));
    } else if (kind != null && !JdkCalls.isExcused(owner, caller)) {
      reach.parts.add(new Undeclared(kind, describe(owner, call), caller.place(call)));
    }
    JvmDefaults.count(owner, call, reach.parts);
    reach.lookups.call(call, caller, index);
  }

  private void staticAccess(Instruction access, MethodCode method, int index) {
    if (access.owner.equals("java/lang/System") && access.name.equals("in")) {
      reach.parts.add(new Undeclared(Kind.ENVIRONMENT, "System.in", method.place(access)));
    }
    if (access.owner.startsWith("java/") || access.name.startsWith(CodeDigest.SWITCH_MAP)) {
      return;
    }
    Class<?> type = resolve(access.owner, method.owner.type);
    Field field = type == null ? null : Hierarchy.field(type, access.name);
    if (field != null) {
      use(field, method, index);
    }
  }

  private void use(Field field, MethodCode method, int index) {
    boolean inInitialiser = method.name.equals("<clinit>");
    reach.statics.access(field, StaticUse.at(method, index), inInitialiser);
    reach.statics.usedIn(method, field);
    if (!inInitialiser) {
      for (StaticUse inner : indirect.inside(method, index)) {
        reach.statics.accessInside(
            field, inner, method.stack().isStatement(method.stack().consumerOf(index)));
      }
    }
  }

  private void instantiate(String name, Class<?> from) {
    boolean jdk = name.startsWith("java/") || name.startsWith("java.") || name.startsWith("[");
    Class<?> type = jdk ? null : resolve(name, from);
    if (type != null) {
      reach.instantiate(type);
    }
  }

  private void mention(Type constant, Class<?> from) {
    Type element = constant.getSort() == Type.ARRAY ? constant.getElementType() : constant;
    Class<?> type = element.getSort() == Type.OBJECT ? resolve(element.getClassName(), from) : null;
    if (type != null) {
      reach.reflection.mention(type);
    }
  }

  /** That a class is missing counts too: the code may catch the error. */
  private @Nullable Class<?> resolve(String name, Class<?> from) {
    Class<?> type = Program.resolve(name, from);
    if (type == null) {
      reach.parts.add("the missing class " + ClassCode.label(name), new Hash().add(name));
    }
    return type;
  }
}
