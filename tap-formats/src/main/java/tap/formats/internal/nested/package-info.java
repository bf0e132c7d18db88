/** What JSON and EDN share: parsed values, and how they bind to record types. */
@NullMarked
package tap.formats.internal.nested;

import org.jspecify.annotations.NullMarked;
