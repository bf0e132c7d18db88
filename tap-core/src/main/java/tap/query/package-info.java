/**
 * Logic queries in the style of JCascalog. A {@link tap.query.Subquery} names its output variables
 * and lists predicates; joins and grouping follow from the variables. {@link tap.query.Api} runs
 * and combines queries. They are planned onto {@code tap.relational}.
 */
@NullMarked
package tap.query;

import org.jspecify.annotations.NullMarked;
