/** Digests of object graphs, equal in every JVM for equal values. */
@NullMarked
package tap.internal.fingerprint.values;

import org.jspecify.annotations.NullMarked;
