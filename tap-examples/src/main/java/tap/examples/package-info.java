/** Runnable pipelines, written as a user would write them. {@link tap.examples.Main} lists them. */
@NullMarked
package tap.examples;

import org.jspecify.annotations.NullMarked;
