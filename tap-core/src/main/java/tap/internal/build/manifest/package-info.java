/** What Tap remembers of how each output was built. */
@NullMarked
package tap.internal.build.manifest;

import org.jspecify.annotations.NullMarked;
