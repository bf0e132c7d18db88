/**
 * Follows a phase's code to its fingerprint, and remembers the result.
 *
 * <p>An up-to-date run in a cold JVM only checks a remembered result, and reads no bytecode. That
 * path avoids lambdas, streams, regular expressions and the generated methods of records, each of
 * which costs milliseconds on first use.
 */
@NullMarked
package tap.internal.fingerprint.analysis;

import org.jspecify.annotations.NullMarked;
