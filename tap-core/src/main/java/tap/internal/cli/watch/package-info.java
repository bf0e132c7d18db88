/** Keeps outputs up to date as inputs change. All that must survive a crash is in manifests. */
@NullMarked
package tap.internal.cli.watch;

import org.jspecify.annotations.NullMarked;
