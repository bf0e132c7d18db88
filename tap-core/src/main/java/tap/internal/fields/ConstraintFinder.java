package tap.internal.fields;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;
import tap.format.Constraint;
import tap.internal.fields.Term.Sort;
import tap.type.Field;
import tap.type.RecordType;

/**
 * Finds the comparisons with constants that a record must pass for a mapper to do anything with it.
 *
 * <p>It walks each path through the mapper and its helper methods, and notes what the branches on
 * the way say about the record's fields. A path is wanted from the first instruction that may have
 * an effect, such as a write. The constraints are what all wanted paths have in common.
 */
public final class ConstraintFinder {
  private static final int MAX_INSTRUCTIONS = 20_000;
  private static final int MAX_CALL_DEPTH = 12;

  /** What the outcomes of comparing must be for {@code IFEQ} and the five after it to jump. */
  private static final int[] JUMPS = {
    Term.EQUAL,
    Term.LESS | Term.GREATER,
    Term.LESS,
    Term.GREATER | Term.EQUAL,
    Term.GREATER,
    Term.LESS | Term.EQUAL
  };

  /** One way in which a method returns without having had an effect. */
  private record Return(Term value, Bounds bounds) {}

  /** A path that has come as far as an instruction. */
  private record Walk(AbstractInsnNode at, Frame<Term> frame, Bounds bounds) {}

  private final RecordType<?> type;
  private final List<Bounds> wanted = new ArrayList<>();
  private int instructions;

  private ConstraintFinder(RecordType<?> type) {
    this.type = type;
  }

  /**
   * The constraints of a method whose first argument is a record of a type.
   *
   * @param code an object, or the class of which each task constructs one
   */
  public static List<Constraint> of(Method method, Object code, RecordType<?> type) {
    List<Term> arguments = new ArrayList<>();
    arguments.add(Term.of(code instanceof Class<?> ? Sort.INSTANCE_OF : Sort.CONSTANT, code));
    arguments.add(Term.of(Sort.RECORD));
    arguments.addAll(Collections.nCopies(method.getParameterCount() - 1, Term.UNKNOWN));
    ConstraintFinder finder = new ConstraintFinder(type);
    try {
      if (type.isPlainClass()) {
        finder.call(CallTarget.of(method), arguments, Bounds.NONE, 0);
      }
      return Bounds.common(finder.wanted, type);
    } catch (AnalyzerException | RuntimeException | LinkageError cannotFollow) {
      return List.of();
    }
  }

  private List<Return> call(CallTarget target, List<Term> arguments, Bounds bounds, int depth)
      throws AnalyzerException {
    Term receiver = target.isVirtual() ? arguments.get(0) : Term.UNKNOWN;
    MethodBody body;
    if (receiver.is(Sort.CONSTANT)) {
      Object object = requireNonNull(receiver.constant());
      CallTarget lambda = CallTarget.ofLambda(object, target);
      if (lambda != null) {
        List<Term> all = new ArrayList<>();
        for (Object value : lambda.captured()) {
          all.add(Term.constant(value));
        }
        all.addAll(arguments.subList(1, arguments.size()));
        return call(lambda, all, bounds, depth + 1);
      }
      body = target.bodyIn(object.getClass());
    } else if (receiver.is(Sort.RECORD) || receiver.is(Sort.INSTANCE_OF)) {
      body = target.bodyIn(receiver.constant() instanceof Class<?> own ? own : type.javaClass());
    } else {
      body = target.name().equals("<init>") ? null : target.fixedBody();
    }
    if (body == null && target.isPureInJdk() && !passesRecord(arguments)) {
      return List.of(new Return(JdkTerms.call(target, arguments), bounds));
    } else if (body == null || depth > MAX_CALL_DEPTH || !body.node.tryCatchBlocks.isEmpty()) {
      wanted.add(bounds);
      return List.of();
    }
    return run(body, arguments, bounds, depth);
  }

  private static boolean passesRecord(List<Term> arguments) {
    for (Term argument : arguments) {
      if (argument.is(Sort.RECORD)) {
        return true;
      }
    }
    return false;
  }

  private List<Return> run(MethodBody body, List<Term> arguments, Bounds bounds, int depth)
      throws AnalyzerException {
    Frame<Term> frame = new Frame<>(body.node.maxLocals, body.node.maxStack);
    Type[] parameters = Type.getArgumentTypes(body.node.desc);
    int local = 0;
    for (int i = 0; i < arguments.size(); i++) {
      int parameter = i - (arguments.size() - parameters.length);
      Term argument = arguments.get(i).sized(parameter < 0 ? 1 : parameters[parameter].getSize());
      frame.setLocal(local, argument);
      local += argument.size();
    }
    TermInterpreter interpreter = new TermInterpreter(body, type);
    List<Return> returns = new ArrayList<>();
    Deque<Walk> walks =
        new ArrayDeque<>(List.of(new Walk(body.node.instructions.getFirst(), frame, bounds)));
    while (!walks.isEmpty()) {
      if (++instructions > MAX_INSTRUCTIONS) {
        throw new IllegalStateException("the code has too many paths");
      }
      Walk walk = walks.pop();
      int opcode = walk.at.getOpcode();
      if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
        returns.add(
            new Return(opcode == Opcodes.RETURN ? Term.UNKNOWN : walk.frame.pop(), walk.bounds));
      } else if (hasEffect(walk.at, body)) {
        wanted.add(walk.bounds);
      } else if (walk.at instanceof MethodInsnNode call) {
        invoke(walk, CallTarget.of(call, body), walks, depth);
      } else if (walk.at instanceof JumpInsnNode jump) {
        branch(walk, jump, walks);
      } else if (walk.at instanceof LookupSwitchInsnNode choice) {
        choose(walk, choice.keys, choice.labels, choice.dflt, walks);
      } else if (walk.at instanceof TableSwitchInsnNode choice) {
        List<Integer> keys = IntStream.rangeClosed(choice.min, choice.max).boxed().toList();
        choose(walk, keys, choice.labels, choice.dflt, walks);
      } else {
        if (opcode >= 0) {
          walk.frame.execute(walk.at, interpreter);
        }
        walks.push(new Walk(walk.at.getNext(), walk.frame, walk.bounds));
      }
    }
    return returns;
  }

  /** A loop counts as an effect, since its paths have no end. */
  private static boolean hasEffect(AbstractInsnNode instruction, MethodBody body) {
    int opcode = instruction.getOpcode();
    return opcode == Opcodes.PUTFIELD
        || opcode == Opcodes.PUTSTATIC
        || opcode == Opcodes.ATHROW
        || opcode == Opcodes.INVOKEDYNAMIC
        || (opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE)
        || (instruction instanceof JumpInsnNode jump
            && body.node.instructions.indexOf(jump.label) < body.node.instructions.indexOf(jump));
  }

  private void invoke(Walk walk, CallTarget target, Deque<Walk> walks, int depth)
      throws AnalyzerException {
    boolean constructs = target.name().equals("<init>");
    boolean receiver = target.opcode() != Opcodes.INVOKESTATIC && !constructs;
    List<Term> arguments = new ArrayList<>();
    for (int left = Type.getArgumentCount(target.descriptor()) + (receiver ? 1 : 0);
        left > 0;
        left--) {
      arguments.add(0, walk.frame.pop());
    }
    Term blank = constructs ? walk.frame.pop() : null;
    for (Return way : call(target, arguments, walk.bounds, depth + 1)) {
      Frame<Term> after = new Frame<>(walk.frame);
      for (int i = 0; blank != null && i < after.getStackSize(); i++) {
        if (after.getStack(i).is(Sort.BLANK)
            && Objects.equals(after.getStack(i).constant(), blank.constant())) {
          after.setStack(i, way.value);
        }
      }
      if (!target.descriptor().endsWith(")V")) {
        after.push(way.value.sized(Instructions.resultSize(walk.at)));
      }
      walks.push(new Walk(walk.at.getNext(), after, way.bounds));
    }
  }

  private static void choose(
      Walk walk,
      List<Integer> keys,
      List<LabelNode> labels,
      LabelNode otherwise,
      Deque<Walk> walks) {
    Term value = walk.frame.pop();
    boolean known = value.is(Sort.CONSTANT) && value.constant() instanceof Integer;
    for (int i = 0; i < keys.size(); i++) {
      if (!known || keys.get(i).equals(value.constant())) {
        Bounds bounds =
            value.is(Sort.FIELD)
                ? walk.bounds.compared(requireNonNull(value.field()), keys.get(i), Term.EQUAL)
                : walk.bounds;
        walks.push(new Walk(labels.get(i), new Frame<>(walk.frame), bounds));
      }
    }
    if (!known || !keys.contains((Integer) value.constant())) {
      walks.push(new Walk(otherwise, walk.frame, walk.bounds));
    }
  }

  private static void branch(Walk walk, JumpInsnNode jump, Deque<Walk> walks) {
    int opcode = jump.getOpcode();
    if (opcode == Opcodes.GOTO) {
      walks.push(new Walk(jump.label, walk.frame, walk.bounds));
      return;
    }
    boolean ofTwo = opcode >= Opcodes.IF_ICMPEQ && opcode <= Opcodes.IF_ACMPNE;
    Term second = ofTwo ? walk.frame.pop() : Term.constant(0);
    Term first = walk.frame.pop();
    boolean ofInts = opcode <= Opcodes.IF_ICMPLE;
    int jumps = ofInts ? JUMPS[(opcode - Opcodes.IFEQ) % JUMPS.length] : 0;
    Bounds taken = ofInts ? given(first, second, jumps, walk.bounds) : walk.bounds;
    Bounds passed = ofInts ? given(first, second, Term.ANY & ~jumps, walk.bounds) : walk.bounds;
    if (taken != null) {
      walks.push(new Walk(jump.label, new Frame<>(walk.frame), taken));
    }
    if (passed != null) {
      walks.push(new Walk(jump.getNext(), walk.frame, passed));
    }
  }

  /** The bounds once comparing two ints has had one of some outcomes; null if it cannot have. */
  private static @Nullable Bounds given(Term first, Term second, int outcomes, Bounds bounds) {
    Integer own = first.asInt();
    Integer other = second.asInt();
    if (own != null && other != null) {
      int outcome = own < other ? Term.LESS : own > other ? Term.GREATER : Term.EQUAL;
      return (outcomes & outcome) == 0 ? null : bounds;
    }
    Term term =
        first.is(Sort.FIELD) || other == null || other != 0
            ? Term.difference(first, second, 0)
            : first;
    Field field = term.field();
    Object constant = term.constant();
    if (field == null || constant == null) {
      return bounds;
    }
    return switch (term.sort()) {
      case DIFFERENCE, REVERSED_DIFFERENCE ->
          (outcomes & term.detail()) != 0 // NaN comes this way too.
              ? bounds
              : bounds.compared(field, constant, term.test(outcomes).detail());
      // A boolean is 0, which is equal to the 0 that it is compared with, or else greater.
      case TEST ->
          bounds.compared(
              field,
              constant,
              ((outcomes & Term.GREATER) == 0 ? 0 : term.detail())
                  | ((outcomes & Term.EQUAL) == 0 ? 0 : Term.ANY & ~term.detail()));
      case MEMBERSHIP ->
          (outcomes & Term.EQUAL) == 0
              ? bounds.with(field, Constraint.Sign.ONE_OF, (List<?>) constant)
              : bounds;
      default -> bounds;
    };
  }
}
