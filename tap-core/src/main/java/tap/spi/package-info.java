/** The interfaces through which engines, storages and connectors plug in. */
@NullMarked
package tap.spi;

import org.jspecify.annotations.NullMarked;
