/** Reading and writing text as UTF-8 bytes, for Tap's own formats. */
@NullMarked
package tap.internal.format.text;

import org.jspecify.annotations.NullMarked;
