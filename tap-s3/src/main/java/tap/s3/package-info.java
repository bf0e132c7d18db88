/** The storage behind {@code s3://} paths. */
@NullMarked
package tap.s3;

import org.jspecify.annotations.NullMarked;
