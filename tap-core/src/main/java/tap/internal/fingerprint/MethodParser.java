package tap.internal.fingerprint;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Fills a {@link MethodCode} from ASM's events. */
final class MethodParser extends MethodVisitor {
  private record TryBlock(Label from, Label to, Label target, String type) {}

  private final MethodCode method;
  private final Map<Label, Integer> positions = new HashMap<>();
  private final Map<Integer, List<Label>> targets = new HashMap<>();
  private final List<TryBlock> tryBlocks = new ArrayList<>();
  private int line;

  MethodParser(MethodCode method) {
    super(Opcodes.ASM9);
    this.method = method;
  }

  private Instruction add(Instruction instruction) {
    instruction.line = line;
    method.instructions.add(instruction);
    return instruction;
  }

  @Override
  public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
    return ClassParser.annotation(descriptor, visible, method.annotations);
  }

  @Override
  public @Nullable AnnotationVisitor visitParameterAnnotation(
      int parameter, String descriptor, boolean visible) {
    return ClassParser.annotation(parameter + descriptor, visible, method.annotations);
  }

  @Override
  public @Nullable AnnotationVisitor visitAnnotationDefault() {
    return ClassParser.annotation("default", true, method.annotations);
  }

  @Override
  public void visitLineNumber(int line, Label start) {
    this.line = line;
  }

  @Override
  public void visitLabel(Label label) {
    positions.put(label, method.instructions.size());
  }

  @Override
  public void visitInsn(int opcode) {
    add(new Instruction(opcode));
  }

  @Override
  public void visitIntInsn(int opcode, int operand) {
    add(new Instruction(opcode)).operand = operand;
  }

  @Override
  public void visitVarInsn(int opcode, int slot) {
    add(new Instruction(opcode)).operand = slot;
  }

  @Override
  public void visitIincInsn(int slot, int increment) {
    Instruction instruction = add(new Instruction(Opcodes.IINC));
    instruction.operand = slot;
    instruction.constants = List.of(increment);
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    add(new Instruction(opcode, type, "", ""));
  }

  @Override
  public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
    add(new Instruction(Opcodes.MULTIANEWARRAY, descriptor, "", "")).operand = dimensions;
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    add(new Instruction(opcode, owner, name, descriptor));
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    add(new Instruction(opcode, owner, name, descriptor));
  }

  @Override
  public void visitInvokeDynamicInsn(
      String name, String descriptor, Handle bootstrap, Object... arguments) {
    List<Object> constants = new ArrayList<>(List.of(arguments));
    constants.add(0, bootstrap);
    add(new Instruction(Opcodes.INVOKEDYNAMIC, "", name, descriptor)).constants = constants;
  }

  @Override
  public void visitLdcInsn(Object value) {
    add(new Instruction(Opcodes.LDC)).constants = List.of(value);
  }

  @Override
  public void visitJumpInsn(int opcode, Label label) {
    targets.put(method.instructions.size(), List.of(label));
    add(new Instruction(opcode));
  }

  @Override
  public void visitTableSwitchInsn(int min, int max, Label otherwise, Label... labels) {
    int[] keys = new int[labels.length];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = min + i;
    }
    visitLookupSwitchInsn(otherwise, keys, labels);
  }

  @Override
  public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] labels) {
    List<Label> all = new ArrayList<>(List.of(labels));
    all.add(0, otherwise);
    targets.put(method.instructions.size(), all);
    add(new Instruction(Opcodes.LOOKUPSWITCH)).keys = keys;
  }

  @Override
  public void visitTryCatchBlock(Label from, Label to, Label target, @Nullable String type) {
    tryBlocks.add(new TryBlock(from, to, target, type == null ? "java/lang/Throwable" : type));
  }

  @Override
  public void visitEnd() {
    for (Map.Entry<Integer, List<Label>> jump : targets.entrySet()) {
      int[] distances = new int[jump.getValue().size()];
      for (int i = 0; i < distances.length; i++) {
        distances[i] = at(jump.getValue().get(i)) - jump.getKey();
      }
      method.instructions.get(jump.getKey()).jumps = distances;
    }
    for (TryBlock block : tryBlocks) {
      method.handlers.add(
          new MethodCode.Handler(at(block.from), at(block.to), at(block.target), block.type));
    }
  }

  private int at(Label label) {
    return Objects.requireNonNull(positions.get(label));
  }
}
