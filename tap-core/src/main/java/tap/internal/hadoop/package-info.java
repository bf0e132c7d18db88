/**
 * The MapReduce engine and Hadoop's file systems. Both are reached only as services, so nothing
 * here loads in a local run.
 */
@NullMarked
package tap.internal.hadoop;

import org.jspecify.annotations.NullMarked;
