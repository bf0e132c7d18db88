package tap.internal.fingerprint.values;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectOutputStream;
import java.lang.invoke.SerializedLambda;
import java.util.ArrayList;
import java.util.List;
import tap.internal.type.Lambdas;

/** Looks one level into an object that reflection may not open, by starting to serialize it. */
final class SerialForm extends ObjectOutputStream {
  private final List<Object> met = new ArrayList<>();

  private SerialForm(ByteArrayOutputStream bytes) throws IOException {
    super(bytes);
    enableReplaceObject(true);
  }

  /** The bytes of the object's own primitives, and then the objects that it refers to. */
  static List<Object> partsOf(Object object) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (SerialForm form = new SerialForm(bytes)) {
      form.writeObject(object);
      form.flush();
      form.met.set(0, bytes.toByteArray());
      return form.met;
    }
  }

  static SerializedLambda ofLambda(Object lambda) throws IOException {
    SerializedLambda described = Lambdas.describe(lambda);
    if (described != null) {
      return described;
    }
    try (SerialForm form = new SerialForm(new ByteArrayOutputStream())) {
      form.writeObject(lambda);
      if (form.met.get(0) instanceof SerializedLambda serialized) {
        return serialized;
      }
      throw new NotSerializableException(lambda.getClass().getName());
    }
  }

  @Override
  protected Object replaceObject(Object object) {
    met.add(object);
    return met.size() == 1 ? object : "#" + met.size();
  }
}
