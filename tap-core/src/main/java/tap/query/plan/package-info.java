/**
 * The logical planner behind {@code tap.query}: it turns a query's goals into a tree of scans,
 * calls, joins and groups. It knows variables but no data. Programs have no need of it.
 */
@NullMarked
package tap.query.plan;

import org.jspecify.annotations.NullMarked;
