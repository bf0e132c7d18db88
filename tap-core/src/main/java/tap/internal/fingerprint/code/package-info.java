/** The program's classes: where they come from, their bytecode, and how values flow through it. */
@NullMarked
package tap.internal.fingerprint.code;

import org.jspecify.annotations.NullMarked;
