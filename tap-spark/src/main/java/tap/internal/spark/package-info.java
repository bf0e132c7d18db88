/** The engine that lets Spark place Tap's tasks and move the bytes of their shuffle. */
@NullMarked
package tap.internal.spark;

import org.jspecify.annotations.NullMarked;
