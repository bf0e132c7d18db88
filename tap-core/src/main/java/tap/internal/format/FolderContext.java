package tap.internal.format;

import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.ReadContext;
import tap.type.Field;

/**
 * A context that also has the values of the {@code name=value} folders above the file, for a format
 * in which each record has its own keys. A record that lacks such a field takes the folder's value.
 */
public interface FolderContext extends ReadContext {
  /** Whether a folder has a value for this field of the record type. */
  boolean hasFolderValue(Field field);

  /** That value, which may be null. */
  @Nullable Object folderValue(Field field) throws FormatException;
}
