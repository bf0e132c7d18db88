/** Real servers on loopback, and proxies that inject faults, for Tap's own tests. */
@NullMarked
package tap.servers;

import org.jspecify.annotations.NullMarked;
