package tap.internal.fingerprint.analysis;

import java.lang.reflect.Field;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import tap.internal.fingerprint.outside.PathFlow;
import tap.internal.fingerprint.outside.PathText;
import tap.internal.fingerprint.values.Value;

/** Answers what a {@link PathFlow} asks of the running program, and notes that it was asked. */
record KnownTexts(Reach reach) implements PathFlow.Facts {
  @Override
  public List<?> staticField(Field field) {
    if (reach.program.isJdk(field.getDeclaringClass())) {
      return field.getName().equals("separator") ? List.of("/") : List.of();
    }
    StaticFields.Reading reading = reach.observations.field(field);
    return reading == null ? List.of() : Collections.singletonList(reading.object);
  }

  @Override
  public Set<String> parameter(String key) {
    return PathText.of(reach.observations.parameter(key));
  }

  @Override
  public Set<String> setting(boolean environment, String name) {
    String question = (environment ? Observations.ENVIRONMENT : Observations.PROPERTY) + name;
    reach.observations.ask(question);
    return PathText.of(Observations.setting(question));
  }

  @Override
  public List<Value> values() {
    return reach.values;
  }

  @Override
  public boolean isLookedUp(String member) {
    return reach.reflection.isLookedUp(member);
  }

  @Override
  public boolean isFilledWithData(Class<?> type) {
    return reach.reflection.binds(type);
  }
}
