/** The checked, immutable graph of a pipeline, and the rule that fuses its steps into stages. */
@NullMarked
package tap.internal.plan;

import org.jspecify.annotations.NullMarked;
