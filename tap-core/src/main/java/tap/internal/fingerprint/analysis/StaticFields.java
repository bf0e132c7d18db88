package tap.internal.fingerprint.analysis;

import java.lang.reflect.Field;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tap.internal.fingerprint.Hash;
import tap.internal.fingerprint.code.Program;
import tap.internal.fingerprint.values.Value;
import tap.internal.fingerprint.values.ValueWalk;

/** The values of static fields at one moment, each read once for all stages. */
final class StaticFields {
  /** A field's object, and its digest when it was first asked for. */
  static final class Reading {
    final @Nullable Object object;

    /** Lambdas and anonymous classes count in it by their names. */
    final Value value;

    final String digest;

    /** What {@link #glanceAt} gave for the object. */
    final String glance;

    Reading(@Nullable Object object, Value value) {
      this.object = object;
      this.value = value;
      this.digest = value.hash.hex();
      this.glance = glanceAt(object);
    }
  }

  /** Text that is quick to get, and differs once an object has been replaced or has grown. */
  static String glanceAt(@Nullable Object object) {
    if (object instanceof AtomicReference<?> reference) {
      return glanceAt(reference.get());
    } else if (object instanceof Number
        || object instanceof Boolean
        || object instanceof Character) {
      return object.toString();
    }
    return System.identityHashCode(object) + " " + sizeOf(object);
  }

  /** The size of a collection or a map; 0 for anything else. */
  static int sizeOf(@Nullable Object object) {
    return object instanceof Map<?, ?> map
        ? map.size()
        : object instanceof Collection<?> members ? members.size() : 0;
  }

  private final Program program;
  private final Map<Field, Reading> readings = new HashMap<>();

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
      reading = new Reading(object, ValueWalk.ofLive(program, object, standIn, false));
      if (!reading.value.dependsOnStage) {
        readings.put(field, reading);
      }
    }
    return reading;
  }

  /** The value by which a field counts: if it is as tasks left it, the one that they found. */
  @Nullable Reading original(Field field, UnaryOperator<Object> standIn) {
    Reading now = read(field, standIn);
    return now == null ? null : FieldHistory.of(field).original(now);
  }

  /** The digest of a reading in which the compiler's numbering does not show. */
  Hash stableDigest(Field field, Reading reading, UnaryOperator<Object> standIn) {
    Reading now = reading.value.hasNumberedCode ? read(field, standIn) : null;
    return now != null && now.digest.equals(reading.digest)
        ? ValueWalk.ofLive(program, now.object, standIn, true).hash
        : reading.value.hash;
  }
}
