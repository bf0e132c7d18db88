/** The inputs that no stage writes, each pinned at one version for a pass. */
@NullMarked
package tap.internal.build.input;

import org.jspecify.annotations.NullMarked;
