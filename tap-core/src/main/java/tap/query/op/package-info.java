/** The built-in operations of queries: comparisons, arithmetic, aggregators and buffers. */
@NullMarked
package tap.query.op;

import org.jspecify.annotations.NullMarked;
