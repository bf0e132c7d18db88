/**
 * Reads the bytecode of users' functions to learn which fields they look at, and which records they
 * are sure to drop. What it cannot follow counts as needed, so an answer is never too small.
 */
@NullMarked
package tap.internal.fields;

import org.jspecify.annotations.NullMarked;
