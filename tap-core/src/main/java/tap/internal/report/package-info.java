/** Renders a run for people and programs: the console, the log, JSON, HTML and Mermaid. */
@NullMarked
package tap.internal.report;

import org.jspecify.annotations.NullMarked;
