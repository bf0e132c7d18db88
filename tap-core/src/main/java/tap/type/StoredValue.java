package tap.type;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An instance of some class that a file holds in an {@code Object} field, as a reader without a
 * class sees it. The class is not loaded, and writing this gives the same data again.
 *
 * @param type the name of the class
 * @param parts a record's field names and values in turn, a collection's elements, or an enum's
 *     name
 */
public record StoredValue(String type, List<@Nullable Object> parts) {}
