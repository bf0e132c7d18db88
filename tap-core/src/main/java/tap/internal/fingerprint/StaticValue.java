package tap.internal.fingerprint;

import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/**
 * A static field that a phase reads. A task in another JVM must see an equal value. Loggers, and
 * fields that the phase only writes, are not listed.
 *
 * @param field the field, already accessible
 * @param value the object that it holds, not a copy
 * @param digest of the value when the fingerprint was taken, for {@link Fingerprinter#holds}
 */
public record StaticValue(Field field, @Nullable Object value, String digest) {}
