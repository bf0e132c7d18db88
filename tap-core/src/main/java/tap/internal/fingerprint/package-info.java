/**
 * Digests of the code and values that a phase depends on. {@link
 * tap.internal.fingerprint.Fingerprinter} is the way in.
 *
 * <p>All of this runs in every up-to-date check, in a cold JVM. The usual path therefore avoids
 * lambdas, streams, regular expressions and the generated methods of records, each of which costs
 * milliseconds on first use.
 */
@NullMarked
package tap.internal.fingerprint;

import org.jspecify.annotations.NullMarked;
