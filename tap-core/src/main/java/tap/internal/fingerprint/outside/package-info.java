/** The calls whose results depend on more than their arguments, and the files that they name. */
@NullMarked
package tap.internal.fingerprint.outside;

import org.jspecify.annotations.NullMarked;
