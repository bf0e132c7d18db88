/** What Tap's own formats share: binding names to fields, and how parts are stored. */
@NullMarked
package tap.internal.format;

import org.jspecify.annotations.NullMarked;
