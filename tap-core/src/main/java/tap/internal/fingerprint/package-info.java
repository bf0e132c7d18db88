/**
 * What a phase's code depends on, as values. {@code analysis.Fingerprinter} takes a fingerprint
 * with the help of three packages: {@code code} reads bytecode, {@code values} digests objects, and
 * {@code outside} knows the calls that reach files, the clock or the network.
 */
@NullMarked
package tap.internal.fingerprint;

import org.jspecify.annotations.NullMarked;
