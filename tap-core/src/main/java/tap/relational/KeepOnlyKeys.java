package tap.relational;

import java.util.List;
import tap.type.KeyPart;

/** Cuts the right side of a semi-join or anti-join without a condition down to its keys. */
final class KeepOnlyKeys implements Rule {
  @Override
  public Dag apply(Dag graph) {
    return graph.rewritten(
        (declared, node) ->
            node instanceof RelNode.Join join
                    && join.pairing().kind().filters()
                    && join.pairing().condition() == null
                ? onKeys(join)
                : node);
  }

  private static RelNode onKeys(RelNode.Join join) {
    Pairing<Object, Object, Object> pairing = Erased.cast(join.pairing());
    Side<Object> keys = pairing.right().keys();
    StepOrigin origin =
        join.origin().helper("(keys of " + Declared.label(join.right().type()) + ")");
    List<KeyPart<Object>> parts = pairing.right().bound().parts();
    RelNode right =
        parts.size() == 1
            ? new RelNode.Map(origin, join.right(), keys.type(), Projections.getter(parts.get(0)))
            : new RelNode.Project(origin, join.right(), keys.type(), parts);
    return new RelNode.Join(
        join.origin(),
        join.left(),
        right,
        join.type(),
        new Pairing<>(pairing.kind(), pairing.left(), keys, pairing.function(), null));
  }
}
