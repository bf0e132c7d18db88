package tap.internal.cli;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import tap.TapApp;

/**
 * A field with one of picocli's annotations in its plainest use: one value of a common type. It is
 * read from the class file, since reflection on annotations is slow to start.
 */
final class PlainField extends AnnotationVisitor {
  private static final String PICOCLI = "Lpicocli/CommandLine$";
  private static final Set<String> ONLY_FOR_HELP =
      Set.of("description", "paramLabel", "name", "header", "footer", "hidden", "showDefaultValue");

  /** The option's names; none for a positional parameter. */
  final List<String> names = new ArrayList<>();

  int index = -1;
  boolean required;
  @Nullable String defaultValue;

  private final Field field;

  private PlainField(Field field, boolean positional) {
    super(Opcodes.ASM9);
    this.field = field;
    this.required = positional;
  }

  /**
   * The annotated fields of an application's class and its superclasses.
   *
   * @throws IllegalArgumentException if it uses more of picocli than this class knows
   */
  static List<PlainField> of(Class<?> app) throws IOException {
    List<PlainField> fields = new ArrayList<>();
    for (Class<?> type = app;
        type != Object.class && type != TapApp.class;
        type = type.getSuperclass()) {
      try (InputStream in =
          type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
        new ClassReader(in)
            .accept(new Finder(type, fields), ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
      }
    }
    return fields;
  }

  boolean isFlag() {
    return field.getType() == boolean.class;
  }

  /** The value for a text, as picocli gives it. */
  Object convert(String text) {
    Class<?> type = field.getType();
    if (type == String.class) {
      return text;
    } else if (type == int.class || type == Integer.class) {
      return Integer.valueOf(text);
    } else if (type == long.class || type == Long.class) {
      return Long.valueOf(text);
    } else if (type == double.class || type == Double.class) {
      return Double.valueOf(text);
    } else if (type == Path.class) {
      return Path.of(text);
    } else if (type == File.class) {
      return new File(text);
    }
    throw new IllegalArgumentException(type.getName());
  }

  Object get(Object app) throws IllegalAccessException {
    field.setAccessible(true);
    return field.get(app);
  }

  void set(Object app, Object value) throws IllegalAccessException {
    field.setAccessible(true);
    field.set(app, value);
  }

  @Override
  public void visit(@Nullable String attribute, Object value) {
    if (attribute == null) {
      names.add((String) value);
    } else if (attribute.equals("index")) {
      index = Integer.parseInt((String) value);
    } else if (attribute.equals("required")) {
      required = (Boolean) value;
    } else if (attribute.equals("defaultValue")
        && !value.toString().contains("$")
        && !value.toString().startsWith("_")) {
      defaultValue = (String) value;
    } else if (attribute.equals("arity") && value.equals("0..1") && required && names.isEmpty()) {
      required = false;
    } else {
      requireOnlyForHelp(attribute);
    }
  }

  @Override
  public void visitEnum(String attribute, String descriptor, String value) {
    requireOnlyForHelp(attribute);
  }

  @Override
  public @Nullable AnnotationVisitor visitArray(String attribute) {
    if (attribute.equals("names")) {
      return this;
    }
    requireOnlyForHelp(attribute);
    return null;
  }

  private static void requireOnlyForHelp(String attribute) {
    if (!ONLY_FOR_HELP.contains(attribute)) {
      throw new IllegalArgumentException(attribute);
    }
  }

  private static final class Finder extends ClassVisitor {
    private final Class<?> type;
    private final List<PlainField> found;

    Finder(Class<?> type, List<PlainField> found) {
      super(Opcodes.ASM9);
      this.type = type;
      this.found = found;
    }

    @Override
    public @Nullable AnnotationVisitor visitAnnotation(String annotation, boolean visible) {
      if (!annotation.startsWith(PICOCLI)) {
        return null;
      }
      return new AnnotationVisitor(Opcodes.ASM9) {
        @Override
        public void visit(String attribute, Object value) {
          requireOnlyForHelp(attribute);
        }

        @Override
        public void visitEnum(String attribute, String descriptor, String value) {
          requireOnlyForHelp(attribute);
        }

        @Override
        public @Nullable AnnotationVisitor visitArray(String attribute) {
          requireOnlyForHelp(attribute);
          return null;
        }
      };
    }

    @Override
    public FieldVisitor visitField(
        int access, String name, String descriptor, String signature, Object value) {
      return new FieldVisitor(Opcodes.ASM9) {
        @Override
        public @Nullable AnnotationVisitor visitAnnotation(String annotation, boolean visible) {
          return annotation.startsWith(PICOCLI)
              ? field(name, access, annotation.substring(PICOCLI.length()))
              : null;
        }
      };
    }

    private PlainField field(String name, int access, String annotation) {
      boolean positional = annotation.equals("Parameters;");
      if (Modifier.isFinal(access) || !(positional || annotation.equals("Option;"))) {
        throw new IllegalArgumentException(annotation);
      }
      try {
        found.add(new PlainField(type.getDeclaredField(name), positional));
      } catch (NoSuchFieldException e) {
        throw new IllegalArgumentException(name, e);
      }
      return found.get(found.size() - 1);
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] thrown) {
      return new MethodVisitor(Opcodes.ASM9) {
        @Override
        public @Nullable AnnotationVisitor visitAnnotation(String annotation, boolean visible) {
          if (annotation.startsWith(PICOCLI)) {
            throw new IllegalArgumentException(annotation);
          }
          return null;
        }
      };
    }
  }
}
