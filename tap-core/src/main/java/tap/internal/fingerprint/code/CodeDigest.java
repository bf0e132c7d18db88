package tap.internal.fingerprint.code;

import java.lang.invoke.SerializedLambda;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.RecordComponentNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;
import tap.internal.fingerprint.Hash;

/**
 * Digests bytecode so that the compiler's numbering does not show. A lambda, accessor or anonymous
 * class is written out where it is first mentioned, in place of its name, and an enum switch is
 * written with its constants' names.
 */
public final class CodeDigest {
  /** Starts the names of the tables with which javac compiles a switch on an enum. */
  public static final String SWITCH_MAP = "$SwitchMap$";

  private final Program program;
  private final Class<?> context;
  private final Hash hash = new Hash();
  private final Map<Object, Integer> written = new HashMap<>();

  private CodeDigest(Program program, Class<?> context) {
    this.program = program;
    this.context = context;
  }

  public static Hash ofMethod(Program program, MethodCode method) {
    if (method.digest == null) {
      CodeDigest digest = new CodeDigest(program, method.owner.type);
      digest.type(method.owner.node.name);
      digest.hash.add(method.name);
      digest.body(method);
      method.digest = digest.hash;
    }
    return method.digest;
  }

  /** Statements of one static initialiser; their order counts. */
  public static Hash ofStatements(Program program, ClassCode code, List<List<Site>> statements) {
    CodeDigest digest = new CodeDigest(program, code.type);
    digest.type(code.node.name);
    for (List<Site> statement : statements) {
      digest.instructions(statement);
    }
    return digest.hash;
  }

  /** A class's name, supertypes, instance fields and annotations. */
  public static Hash ofShape(Program program, ClassCode code) {
    CodeDigest digest = new CodeDigest(program, code.type);
    digest.type(code.node.name);
    digest.shape(code);
    return digest.hash;
  }

  /** What stands for a class's name. */
  public static Hash ofName(Program program, Class<?> type) {
    CodeDigest digest = new CodeDigest(program, type);
    digest.type(Type.getInternalName(type));
    return digest.hash;
  }

  /** What stands for the method that a lambda made in {@code host} runs. */
  public static Hash ofLambda(Program program, Class<?> host, SerializedLambda lambda) {
    CodeDigest digest = new CodeDigest(program, host);
    digest.member(
        lambda.getImplClass(), lambda.getImplMethodName(), lambda.getImplMethodSignature());
    return digest.hash;
  }

  private void shape(ClassCode code) {
    type(String.valueOf(code.node.superName));
    for (String each : code.node.interfaces) {
      type(each);
    }
    signature(code.node.signature);
    constant(ClassCode.annotations(code.node.visibleAnnotations));
    for (FieldNode field : code.fields.values()) {
      hash.add(field.name).add(field.access & 0xFFFF);
      descriptor(field.desc);
      signature(field.signature);
      constant(ClassCode.annotations(field.visibleAnnotations));
    }
    // An annotation on an enum's constant may give it its name in JSON.
    Map<String, List<AnnotationNode>> others = new TreeMap<>();
    for (FieldNode field : code.node.fields) {
      if (!code.fields.containsKey(field.name)) {
        others.put(field.name, ClassCode.annotations(field.visibleAnnotations));
      }
    }
    if (code.node.recordComponents != null) {
      for (RecordComponentNode component : code.node.recordComponents) {
        others.put(component.name, ClassCode.annotations(component.visibleAnnotations));
      }
    }
    for (Map.Entry<String, List<AnnotationNode>> member : others.entrySet()) {
      if (!member.getValue().isEmpty()) {
        hash.add(member.getKey());
        constant(member.getValue());
      }
    }
  }

  private void signature(@Nullable String generic) {
    hash.add(generic == null || Names.isNumbered(generic) ? "" : generic);
  }

  private void body(MethodCode method) {
    if (!method.isNumbered() || !method.name.equals("<init>")) {
      descriptor(method.node.desc);
    }
    hash.add(method.node.access & 0xFFFF);
    constant(method.annotations());
    constant(method.node.annotationDefault);
    instructions(method.sites());
  }

  private void instructions(List<Site> code) {
    hash.add(code.size());
    Deque<Site> switchMaps = new ArrayDeque<>();
    for (Site site : code) {
      AbstractInsnNode instruction = site.instruction;
      if (instruction instanceof TableSwitchInsnNode
          || instruction instanceof LookupSwitchInsnNode) {
        List<Site> before = site.method.sites().subList(0, site.position);
        boolean onEnum =
            before.size() > 1
                && before.get(before.size() - 1).opcode() == Opcodes.IALOAD
                && before.get(before.size() - 2).name().equals("ordinal");
        cases(site, caseNames(onEnum ? switchMaps.poll() : null));
      } else if (site.name().startsWith(SWITCH_MAP)) {
        switchMaps.push(site);
      } else {
        hash.add(site.opcode());
        operands(site);
      }
    }
    if (!code.isEmpty()) {
      handlers(code.get(0).method, code.get(0).position, code.size());
    }
  }

  private void operands(Site site) {
    AbstractInsnNode instruction = site.instruction;
    if (instruction instanceof JumpInsnNode) {
      hash.add(site.jumps().get(0) - site.position);
    } else if (instruction instanceof VarInsnNode variable) {
      hash.add(variable.var);
    } else if (instruction instanceof IntInsnNode number) {
      hash.add(number.operand);
    } else if (instruction instanceof IincInsnNode increment) {
      hash.add(increment.var).add(increment.incr);
    } else if (instruction instanceof LdcInsnNode load) {
      constant(load.cst);
    } else if (instruction instanceof MultiANewArrayInsnNode array) {
      hash.add(array.dims);
      descriptor(array.desc);
    } else if (instruction instanceof InvokeDynamicInsnNode dynamic) {
      hash.add(dynamic.name);
      descriptor(dynamic.desc);
      constant(dynamic.bsm);
      constant(dynamic.bsmArgs);
    } else if (!site.owner().isEmpty()) {
      member(site.owner(), site.name(), site.descriptor());
    }
  }

  private void handlers(MethodCode method, int start, int length) {
    for (TryCatchBlockNode handler : method.node.tryCatchBlocks) {
      int from = method.positionOf(handler.start) - start;
      if (from >= 0 && from < length) {
        hash.add(from).add(method.positionOf(handler.end) - start);
        hash.add(method.positionOf(handler.handler) - start);
        type(String.valueOf(handler.type));
      }
    }
  }

  /** Writes both kinds of switch alike, since the numbering of an enum's cases picks the kind. */
  private void cases(Site site, Map<Integer, String> names) {
    List<Integer> jumps = site.jumps();
    int otherwise = jumps.get(0);
    Map<String, Integer> cases = new TreeMap<>();
    for (int i = 0; i + 1 < jumps.size(); i++) {
      int key =
          site.instruction instanceof TableSwitchInsnNode table
              ? table.min + i
              : ((LookupSwitchInsnNode) site.instruction).keys.get(i);
      if (jumps.get(i + 1) != otherwise) {
        cases.put(names.getOrDefault(key, Integer.toString(key)), jumps.get(i + 1));
      }
    }
    hash.add(Opcodes.LOOKUPSWITCH).add(otherwise - site.position).add(cases.size());
    for (Map.Entry<String, Integer> each : cases.entrySet()) {
      hash.add(each.getKey()).add(each.getValue() - site.position);
    }
  }

  /** Reads javac's table for a source file: {@code map[Colour.RED.ordinal()] = 1}, and so on. */
  private Map<Integer, String> caseNames(@Nullable Site map) {
    Map<Integer, String> names = new HashMap<>();
    MethodCode filler = map == null ? null : find(map.owner(), "<clinit>()V");
    if (map == null || filler == null) {
      return names;
    }
    List<Site> code = filler.sites();
    for (int i = 0; i + 4 < code.size(); i++) {
      if (code.get(i).name().equals(map.name()) && code.get(i + 4).opcode() == Opcodes.IASTORE) {
        Site key = code.get(i + 3);
        names.put(
            key.instruction instanceof IntInsnNode large
                ? large.operand
                : key.opcode() - Opcodes.ICONST_0,
            code.get(i + 1).name());
      }
    }
    return names;
  }

  private void member(String owner, String name, String descriptor) {
    boolean mayBeNumbered =
        name.indexOf('$') >= 0 || (name.equals("<init>") && Names.isNumbered(descriptor));
    MethodCode method = mayBeNumbered ? find(owner, name + descriptor) : null;
    if (method == null || !method.isNumbered()) {
      type(owner);
      hash.add(name);
      descriptor(descriptor);
    } else if (isNew(method)) {
      body(method);
    }
  }

  /** Writes an operand, a bootstrap argument or the value of an annotation. */
  private void constant(@Nullable Object constant) {
    if (constant instanceof List<?> list) {
      hash.add(list.size());
      for (Object member : list) {
        constant(member);
      }
    } else if (constant instanceof Object[] array) {
      constant(Arrays.asList(array));
    } else if (constant instanceof AnnotationNode annotation) {
      hash.add(annotation.desc);
      constant(annotation.values);
    } else if (constant instanceof Type type) {
      descriptor(type.getDescriptor());
    } else if (constant instanceof Handle handle) {
      hash.add(handle.getTag());
      member(handle.getOwner(), handle.getName(), handle.getDesc());
    } else {
      hash.add(constant == null ? "" : constant.getClass().getName()).add(String.valueOf(constant));
    }
  }

  private void descriptor(String descriptor) {
    int done = 0;
    if (Names.isNumbered(descriptor)) {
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
    ClassCode code = Names.isNumbered(name) ? program.code(program.resolve(name, context)) : null;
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
    ClassCode code = program.code(program.resolve(owner, context));
    return code == null ? null : code.methods.get(signature);
  }
}
