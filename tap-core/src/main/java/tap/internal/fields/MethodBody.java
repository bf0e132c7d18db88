package tap.internal.fields;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URISyntaxException;
import java.net.URL;
import java.security.CodeSource;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodNode;
import tap.internal.fingerprint.code.LoadTime;

/** The code of one method outside the JDK, and the class that declares it. */
final class MethodBody {
  private static final ClassValue<ClassFile> FILES =
      new ClassValue<>() {
        @Override
        protected ClassFile computeValue(Class<?> type) {
          return new ClassFile(type);
        }
      };

  final Class<?> owner;
  final MethodNode node;

  private MethodBody(Class<?> owner, MethodNode node) {
    this.owner = owner;
    this.node = node;
  }

  static boolean isJdk(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
  }

  /** The method that a call on exactly this class runs; null if its code cannot be had. */
  static @Nullable MethodBody find(Class<?> type, String name, String descriptor) {
    for (Class<?> each = type; each != null && !isJdk(each); each = each.getSuperclass()) {
      ClassFile file = FILES.get(each);
      MethodBody own = file.method(name, descriptor);
      if (own != null || file.reader == null) {
        return own != null && own.node.instructions.size() > 0 ? own : null;
      }
    }
    for (Method method : type.getMethods()) {
      if (method.isDefault()
          && !isJdk(method.getDeclaringClass())
          && method.getName().equals(name)
          && org.objectweb.asm.Type.getMethodDescriptor(method).equals(descriptor)) {
        return FILES.get(method.getDeclaringClass()).method(name, descriptor);
      }
    }
    return null;
  }

  /** The method that a call runs whatever its receiver is; null if that depends on the receiver. */
  static @Nullable MethodBody fixed(Class<?> type, int opcode, String name, String descriptor) {
    MethodBody body = find(type, name, descriptor);
    boolean fixed =
        opcode == Opcodes.INVOKESTATIC
            || opcode == Opcodes.INVOKESPECIAL
            || Modifier.isFinal(type.getModifiers())
            || (body != null && body.is(Opcodes.ACC_FINAL | Opcodes.ACC_PRIVATE));
    return fixed ? body : null;
  }

  /**
   * The method that a virtual call through {@code named} runs on exactly the class {@code type}.
   */
  static @Nullable MethodBody virtual(
      Class<?> type, Class<?> named, String name, String descriptor) {
    MethodBody declared = type == named || isJdk(named) ? null : find(named, name, descriptor);
    if (declared != null && declared.is(Opcodes.ACC_PRIVATE)) {
      return declared;
    }
    MethodBody found = find(type, name, descriptor);
    // A method that only its package sees is not overridden from another.
    boolean hidden =
        declared != null
            && found != null
            && !declared.is(Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED)
            && !declared.owner.getPackageName().equals(found.owner.getPackageName());
    return hidden ? null : found;
  }

  boolean is(int anyOfModifiers) {
    return (node.access & anyOfModifiers) != 0;
  }

  /** A class that this method names, which is not initialized. */
  Class<?> resolve(String internalName) {
    return load(internalName, owner);
  }

  static Class<?> load(String internalName, Class<?> user) {
    try {
      return Class.forName(internalName.replace('/', '.'), false, user.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new NoClassDefFoundError(internalName);
    }
  }

  /** The field that an instruction of this method names; null if reflection does not show it. */
  java.lang.reflect.@Nullable Field field(FieldInsnNode instruction) {
    for (Class<?> type = resolve(instruction.owner); type != null; type = type.getSuperclass()) {
      for (java.lang.reflect.Field field : type.getDeclaredFields()) {
        if (field.getName().equals(instruction.name)) {
          return field;
        }
      }
    }
    return null;
  }

  /** The value of a final field, of an object or else static; null if it is not known. */
  @Nullable Object finalValue(FieldInsnNode instruction, @Nullable Object holder) {
    java.lang.reflect.Field field = field(instruction);
    try {
      return field != null
              && Modifier.isFinal(field.getModifiers())
              && !Modifier.isTransient(field.getModifiers())
              && field.trySetAccessible()
          ? field.get(holder)
          : null;
    } catch (IllegalAccessException | IllegalArgumentException ofAnotherClass) {
      return null;
    }
  }

  /** A class file, of which only the methods that are asked for are parsed. */
  private static final class ClassFile extends ClassVisitor {
    private final Class<?> type;
    private final @Nullable ClassReader reader;
    private final Map<String, @Nullable MethodBody> methods = new HashMap<>();
    private String wanted = "";

    ClassFile(Class<?> type) {
      super(Opcodes.ASM9);
      this.type = type;
      this.reader = read(type);
    }

    /** Null also for a class that was rebuilt under the running program, which has the old code. */
    private static @Nullable ClassReader read(Class<?> type) {
      String name = type.getName().replace('.', '/') + ".class";
      try (InputStream in = type.getResourceAsStream("/" + name)) {
        return in == null || isRebuilt(type, name) ? null : new ClassReader(in);
      } catch (IOException | IllegalArgumentException | URISyntaxException unreadable) {
        return null;
      }
    }

    private static boolean isRebuilt(Class<?> type, String name) throws URISyntaxException {
      CodeSource source = type.getProtectionDomain().getCodeSource();
      URL location = source == null ? null : source.getLocation();
      if (location == null || !location.getProtocol().equals("file")) {
        return false;
      }
      File place = new File(location.toURI());
      File file = place.isDirectory() ? new File(place, name) : place;
      return LoadTime.isAfterLoading(file.lastModified(), type.getClassLoader(), false);
    }

    synchronized @Nullable MethodBody method(String name, String descriptor) {
      wanted = name.concat(descriptor);
      if (reader != null && !methods.containsKey(wanted)) {
        methods.put(wanted, null);
        reader.accept(this, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
      }
      return methods.get(wanted);
    }

    @Override
    public @Nullable MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      if (!wanted.equals(name.concat(descriptor))) {
        return null;
      }
      MethodNode node = new MethodNode(access, name, descriptor, null, null);
      methods.put(wanted, new MethodBody(type, node));
      return node;
    }
  }
}
