package tap.internal.fingerprint;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Digests bytecode so that the compiler's numbering does not show. A lambda, accessor or anonymous
 * class is written out where it is first mentioned, in place of its name, and an enum switch is
 * written with its constants' names.
 */
final class CodeDigest {
  static final String SWITCH_MAP = "$SwitchMap$";

  private final Program program;
  private final Class<?> context;
  private final Hash hash = new Hash();
  private final Map<Object, Integer> written = new HashMap<>();

  private CodeDigest(Program program, Class<?> context) {
    this.program = program;
    this.context = context;
  }

  static Hash ofMethod(Program program, MethodCode method) {
    if (method.digest == null) {
      CodeDigest digest = new CodeDigest(program, method.owner.type);
      digest.type(Type.getInternalName(method.owner.type));
      digest.hash.add(method.name);
      digest.body(method);
      method.digest = digest.hash;
    }
    return method.digest;
  }

  /** A class's name, supertypes, instance fields and annotations. */
  static Hash ofShape(Program program, ClassCode code) {
    CodeDigest digest = new CodeDigest(program, code.type);
    digest.type(Type.getInternalName(code.type));
    digest.shape(code);
    return digest.hash;
  }

  /** What stands for a class's name. */
  static Hash ofName(Program program, Class<?> type) {
    CodeDigest digest = new CodeDigest(program, type);
    digest.type(Type.getInternalName(type));
    return digest.hash;
  }

  /** What stands for a call that code in {@code from} makes. */
  static Hash ofCall(Program program, Class<?> from, Instruction call) {
    CodeDigest digest = new CodeDigest(program, from);
    digest.member(call);
    return digest.hash;
  }

  private void shape(ClassCode code) {
    constants(code.header);
    for (Map.Entry<String, List<Object>> field : code.fields.entrySet()) {
      hash.add(field.getKey());
      constants(field.getValue());
    }
  }

  private void body(MethodCode method) {
    if (!method.isNumbered() || !method.name.equals("<init>")) {
      descriptor(method.descriptor);
    }
    hash.add(method.access).add(method.instructions.size());
    constants(method.annotations);
    Deque<Instruction> switchMaps = new ArrayDeque<>();
    List<Instruction> code = method.instructions;
    for (int i = 0; i < code.size(); i++) {
      Instruction instruction = code.get(i);
      hash.add((long) instruction.operand << 8 | instruction.opcode);
      if (instruction.opcode == Opcodes.LOOKUPSWITCH) {
        boolean onEnum =
            i > 1
                && code.get(i - 1).opcode == Opcodes.IALOAD
                && code.get(i - 2).name.equals("ordinal");
        cases(instruction, caseNames(onEnum ? switchMaps.poll() : null));
      } else if (instruction.jumps.length > 0) {
        hash.add(instruction.jumps[0]);
      } else if (instruction.name.startsWith(SWITCH_MAP)) {
        switchMaps.push(instruction);
      } else if (!instruction.owner.isEmpty() || !instruction.constants.isEmpty()) {
        member(instruction);
        constants(instruction.constants);
      }
    }
    for (MethodCode.Handler handler : method.handlers) {
      hash.add(handler.from()).add(handler.to()).add(handler.target());
      type(handler.type());
    }
  }

  private void cases(Instruction instruction, Map<Integer, String> names) {
    Map<String, Integer> cases = new TreeMap<>();
    for (int i = 0; i < instruction.keys.length; i++) {
      int key = instruction.keys[i];
      if (instruction.jumps[i + 1] != instruction.jumps[0]) {
        cases.put(names.getOrDefault(key, Integer.toString(key)), instruction.jumps[i + 1]);
      }
    }
    hash.add(instruction.jumps[0]).add(cases.size());
    for (Map.Entry<String, Integer> each : cases.entrySet()) {
      hash.add(each.getKey()).add(each.getValue());
    }
  }

  /** Reads javac's table for a source file: {@code map[Colour.RED.ordinal()] = 1}, and so on. */
  private Map<Integer, String> caseNames(@Nullable Instruction map) {
    Map<Integer, String> names = new HashMap<>();
    MethodCode filler = map == null ? null : find(map.owner, "<clinit>()V");
    if (map == null || filler == null) {
      return names;
    }
    List<Instruction> code = filler.instructions;
    for (int i = 0; i + 4 < code.size(); i++) {
      if (code.get(i).name.equals(map.name) && code.get(i + 4).opcode == Opcodes.IASTORE) {
        Instruction number = code.get(i + 3);
        names.put(
            number.opcode <= Opcodes.ICONST_5 ? number.opcode - Opcodes.ICONST_0 : number.operand,
            code.get(i + 1).name);
      }
    }
    return names;
  }

  private void member(Instruction use) {
    boolean mayBeNumbered =
        use.name.indexOf('$') >= 0
            || (use.name.equals("<init>") && ClassCode.isNumbered(use.descriptor));
    MethodCode method =
        use.isCall() && mayBeNumbered ? find(use.owner, use.name + use.descriptor) : null;
    if (method == null || !method.isNumbered()) {
      type(use.owner);
      hash.add(use.name);
      descriptor(use.descriptor);
    } else if (isNew(method)) {
      body(method);
    }
  }

  private void constants(List<Object> constants) {
    hash.add(constants.size());
    for (Object constant : constants) {
      hash.add(constant.getClass().getName());
      if (constant instanceof Type type) {
        descriptor(type.getDescriptor());
      } else if (constant instanceof Handle handle) {
        hash.add(handle.getTag());
        member(Instruction.of(handle));
      } else if (constant instanceof ConstantDynamic dynamic) {
        hash.add(dynamic.getName());
        constants(List.of(dynamic.getBootstrapMethod()));
        for (int i = 0; i < dynamic.getBootstrapMethodArgumentCount(); i++) {
          constants(List.of(dynamic.getBootstrapMethodArgument(i)));
        }
      } else if (!JdkValues.addScalar(constant, hash)) {
        hash.add(constant.toString());
      }
    }
  }

  private void descriptor(String descriptor) {
    int done = 0;
    if (ClassCode.isNumbered(descriptor)) {
      for (int at = descriptor.indexOf('L'); at >= 0; at = descriptor.indexOf('L', done)) {
        hash.add(descriptor.substring(done, at));
        done = descriptor.indexOf(';', at);
        type(descriptor.substring(at + 1, done));
      }
    }
    hash.add(descriptor.substring(done));
  }

  private void type(String name) {
    if (name.startsWith("[")) {
      descriptor(name);
      return;
    }
    ClassCode code =
        ClassCode.isNumbered(name) ? program.code(Program.resolve(name, context)) : null;
    if (code == null) {
      hash.add(name);
    } else if (isNew(code)) {
      shape(code);
      for (MethodCode method : code.methods.values()) {
        if (!method.isNumbered()) {
          hash.add(method.name);
          body(method);
        }
      }
    }
  }

  /** Writes the order of first mention, which stands for the thing from then on. */
  private boolean isNew(Object numbered) {
    Integer earlier = written.putIfAbsent(numbered, written.size());
    hash.add(earlier == null ? -1 : earlier);
    return earlier == null;
  }

  private @Nullable MethodCode find(String owner, String signature) {
    ClassCode code = program.code(Program.resolve(owner, context));
    return code == null ? null : code.methods.get(signature);
  }
}
