package tap.internal.fingerprint;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The values of static fields and the code that changes them, found once for all stages. */
final class StaticFields {
  /** A field's object, and its digest when it was first asked for. */
  record Reading(@Nullable Object object, Value value) {}

  /** A method that may change a field's object; {@code surely} if it plainly writes it. */
  record Configurer(MethodCode method, boolean surely) {}

  private final Program program;
  private final Map<Field, Reading> readings = new HashMap<>();
  private final Map<Field, List<Configurer>> configurers = new HashMap<>();

  StaticFields(Program program) {
    this.program = program;
  }

  /** Initialises the field's class if need be. Null if that fails, or access is denied. */
  @Nullable Reading read(Field field, @Nullable UnaryOperator<Object> standIn) {
    Reading reading = readings.get(field);
    if (reading == null && field.trySetAccessible()) {
      Object object;
      try {
        object = field.get(null);
      } catch (IllegalAccessException | LinkageError e) {
        // A task will meet the same failure, and report it with its context.
        return null;
      }
      reading = new Reading(object, ValueWalk.ofLive(program, object, standIn));
      if (!reading.value.dependsOnStage) {
        readings.put(field, reading);
      }
    }
    return reading;
  }

  /** The user's methods, its own class's initialiser aside, that may change a field. */
  List<Configurer> configurers(Field field) {
    List<Configurer> found = configurers.get(field);
    if (found == null) {
      found = new ArrayList<>();
      for (ClassCode code : classesThatSee(field)) {
        for (MethodCode method : code.methods.values()) {
          if (!method.name.equals("<clinit>") || code.type != field.getDeclaringClass()) {
            findUses(method, field, found);
          }
        }
      }
      configurers.put(field, found);
    }
    return found;
  }

  private List<ClassCode> classesThatSee(Field field) {
    if (!Modifier.isPrivate(field.getModifiers())) {
      return program.userClassesNaming(field.getName(), field.getDeclaringClass());
    }
    List<ClassCode> nest = new ArrayList<>();
    for (Class<?> member : field.getDeclaringClass().getNestMembers()) {
      ClassCode code = program.code(member);
      if (code != null) {
        nest.add(code);
      }
    }
    return nest;
  }

  private static void findUses(MethodCode method, Field field, List<Configurer> found) {
    for (int i = 0; i < method.instructions.size(); i++) {
      Instruction each = method.instructions.get(i);
      if (each.isStaticAccess() && each.name.equals(field.getName())) {
        StaticUse use = StaticUse.at(method, i);
        Class<?> owner = Program.resolve(each.owner, method.owner.type);
        if (use.mayConfigure()
            && owner != null
            && field.getDeclaringClass().isAssignableFrom(owner)) {
          found.add(new Configurer(method, use.writes()));
        }
      }
    }
  }
}
