package tap.internal.fingerprint;

import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Reads a class file into a {@link ClassCode}, leaving out what running code cannot see. */
final class ClassParser extends ClassVisitor {
  private final ClassCode code;

  private ClassParser(ClassCode code) {
    super(Opcodes.ASM9);
    this.code = code;
  }

  /** Null when the file is damaged, or newer than ASM knows. */
  static @Nullable ClassCode parse(Class<?> type, byte[] bytes) {
    ClassReader reader = open(bytes);
    if (reader == null) {
      return null;
    }
    ClassCode code = new ClassCode(type);
    try {
      reader.accept(new ClassParser(code), ClassReader.SKIP_FRAMES);
      return code;
    } catch (IllegalArgumentException | IndexOutOfBoundsException damaged) {
      return null;
    }
  }

  static @Nullable ClassReader open(byte[] bytes) {
    try {
      return new ClassReader(bytes);
    } catch (IllegalArgumentException | IndexOutOfBoundsException damaged) {
      return null;
    }
  }

  /** A quick test, without parsing, of whether a class file may use a name. */
  static boolean mentions(byte @Nullable [] bytes, String name) {
    String encoded = new String(name.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
    return bytes != null && new String(bytes, StandardCharsets.ISO_8859_1).contains(encoded);
  }

  static @Nullable AnnotationVisitor annotation(String type, boolean visible, List<Object> into) {
    if (!visible) {
      return null;
    }
    into.add("@" + type);
    return new Annotations(into);
  }

  @Override
  public void visit(
      int version,
      int access,
      String name,
      @Nullable String signature,
      @Nullable String superName,
      String[] interfaces) {
    code.header.add(Type.getObjectType(superName == null ? name : superName));
    for (String each : interfaces) {
      code.header.add(Type.getObjectType(each));
    }
  }

  @Override
  public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
    return annotation(descriptor, visible, code.header);
  }

  @Override
  public @Nullable FieldVisitor visitField(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      @Nullable Object value) {
    if ((access & Opcodes.ACC_STATIC) != 0) {
      return null;
    }
    List<Object> field = new ArrayList<>();
    field.add(access & 0xFFFF);
    field.add(Type.getType(descriptor));
    field.add(signature == null || ClassCode.isNumbered(signature) ? "" : signature);
    code.fields.put(name, field);
    return new FieldVisitor(Opcodes.ASM9) {
      @Override
      public @Nullable AnnotationVisitor visitAnnotation(String type, boolean visible) {
        return annotation(type, visible, field);
      }
    };
  }

  @Override
  public @Nullable MethodVisitor visitMethod(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      String @Nullable [] exceptions) {
    if (name.equals("$deserializeLambda$")) {
      return null;
    }
    MethodCode method = new MethodCode(code, access & 0xFFFF, name, descriptor);
    code.methods.put(name + descriptor, method);
    return new MethodParser(method);
  }

  /** Flattens an annotation to a list of constants. */
  private static final class Annotations extends AnnotationVisitor {
    private final List<Object> constants;

    Annotations(List<Object> constants) {
      super(Opcodes.ASM9);
      this.constants = constants;
    }

    @Override
    public void visit(@Nullable String name, Object value) {
      constants.add(String.valueOf(name));
      if (value.getClass().isArray()) {
        for (int i = 0; i < Array.getLength(value); i++) {
          constants.add(Array.get(value, i));
        }
      } else {
        constants.add(value);
      }
    }

    @Override
    public void visitEnum(@Nullable String name, String descriptor, String value) {
      visit(name, descriptor + value);
    }

    @Override
    public AnnotationVisitor visitAnnotation(@Nullable String name, String descriptor) {
      visit(name, "@" + descriptor);
      return this;
    }

    @Override
    public AnnotationVisitor visitArray(@Nullable String name) {
      visit(name, "[");
      return this;
    }

    @Override
    public void visitEnd() {
      constants.add("]");
    }
  }
}
