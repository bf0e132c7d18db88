/** Lines of text, and the parts from which other text formats are built. */
@NullMarked
package tap.format.text;

import org.jspecify.annotations.NullMarked;
