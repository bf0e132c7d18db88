package tap.internal.fields;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.MapFunction;
import tap.TapContext;
import tap.internal.fields.Referent.Input;
import tap.spi.FieldUse;
import tap.type.Field;
import tap.type.KeyFunction;
import tap.type.KeyPart;
import tap.type.Kind;
import tap.type.RecordType;

/** Finds which fields a function, mapper, reducer or aggregate looks at. */
public final class FieldAnalysis implements FieldUse.Analysis {
  public static final FieldAnalysis INSTANCE = new FieldAnalysis();

  private FieldAnalysis() {}

  @Override
  public List<FieldUse> of(
      Class<?> face, Object function, List<RecordType<?>> arguments, FieldUse result) {
    return of(CallTarget.abstractMethod(face), function, arguments, result);
  }

  /**
   * How one method of some code uses its first arguments.
   *
   * @param code an object, or the class of which each task constructs one
   */
  public List<FieldUse> of(
      Method method, Object code, List<RecordType<?>> arguments, FieldUse result) {
    List<FieldUse> uses = new ArrayList<>();
    List<Input> inputs = trace(new UseTracer(result, false), method, code, arguments, result);
    for (Input input : inputs) {
      uses.add(fitted(input.use(), input.type));
    }
    return uses;
  }

  @Override
  public FieldUse of(KeyPart<?> part, FieldUse value) {
    RecordType<?> record = part.recordType();
    if (part.function().isPresent()) {
      return of(KeyFunction.class, part.function().get(), List.of(record), value).get(0);
    } else if (part.isWhole()) {
      return value;
    }
    FieldUse use = value;
    for (int i = part.path().size() - 1; i >= 0; i--) {
      use = use.inField(part.path().get(i).name());
    }
    return fitted(use, record);
  }

  /**
   * What a mapper looks at if it is a filter: one that writes nothing but the record that it is
   * given, and has no other effect. Null for any other mapper.
   */
  public @Nullable FieldUse ofFilter(MapFunction<?, ?> mapper, RecordType<?> type) {
    UseTracer tracer = new UseTracer(FieldUse.NONE, true);
    Method method = CallTarget.abstractMethod(MapFunction.class);
    Input input = trace(tracer, method, mapper, List.of(type), FieldUse.NONE).get(0);
    return tracer.pure && input.equals(tracer.written.only()) ? input.use() : null;
  }

  private static List<Input> trace(
      UseTracer tracer, Method method, Object code, List<RecordType<?>> types, FieldUse result) {
    List<Input> inputs = new ArrayList<>();
    List<Referents> arguments = new ArrayList<>();
    arguments.add(
        code instanceof Class<?> type
            ? Referents.of(new Referent.Held(type, null))
            : tracer.held(code));
    boolean followed = false;
    for (Class<?> parameter : method.getParameterTypes()) {
      Referent argument = parameter == TapContext.class ? new Referent.Output() : null;
      if (argument == null && inputs.size() < types.size()) {
        Input input = new Input(types.get(inputs.size()), 0);
        inputs.add(input);
        argument = parameter == Iterable.class ? new Referent.Members(input) : input;
        followed |= input.type.kind() == Kind.RECORD;
      }
      arguments.add(Referents.of(argument));
    }
    try {
      if (followed) {
        tracer.use(tracer.call(CallTarget.of(method), arguments), result);
        return inputs;
      }
    } catch (RuntimeException | LinkageError cannotFollow) {
      tracer.pure = false;
    }
    tracer.escape(arguments);
    return inputs;
  }

  /**
   * Whether a type is a class whose fields hold just what a reader finds, so that a test of a field
   * may be made on the stored value. A constructor that does more may change or refuse the value.
   */
  public static boolean holdsStoredValues(RecordType<?> type) {
    return type.isPlainClass() && Constructors.allowsBlanks(type);
  }

  /**
   * A use that is no smaller, and that values of a type can be cut down to. It is {@link
   * FieldUse#ALL} if nothing can be left blank.
   */
  public static FieldUse fitted(FieldUse use, RecordType<?> type) {
    if (use.isAll() || type.kind() != Kind.RECORD) {
      return FieldUse.ALL;
    }
    FieldUse fitted = FieldUse.NONE;
    boolean all = true;
    for (Field field : type.fields()) {
      FieldUse inner = use.field(field.name());
      if (inner != null) {
        inner = fitted(inner, field.type());
        fitted = fitted.plus(inner.inField(field.name()));
      }
      all &= inner != null && inner.isAll();
    }
    return all || !Constructors.allowsBlanks(type) ? FieldUse.ALL : fitted;
  }
}
