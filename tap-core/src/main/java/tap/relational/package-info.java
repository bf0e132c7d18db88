/**
 * Generic phases (joins, aggregates, sets, sorts, word count, TF-IDF) and {@link
 * tap.relational.Relation}, their typed face. They use only Tap's public API.
 */
@NullMarked
package tap.relational;

import org.jspecify.annotations.NullMarked;
