/**
 * What users test their pipelines with. Start with {@link tap.testing.Workspace} for whole
 * pipelines, {@link tap.testing.RecordingContext} for one mapper or reducer, and {@link
 * tap.testing.TapAssertions}.
 */
@NullMarked
package tap.testing;

import org.jspecify.annotations.NullMarked;
