package dev.starloom.load;

import dev.starloom.engine.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A satellite: versions of what one input says about a hub's or link's keys.
 *
 * @param by the input's columns for the parent's business key
 * @param keyNames the parent's hash key, and any columns that tell several active rows apart
 * @param addsParents whether it may see keys that the parent's own inputs do not
 */
public record SatelliteTarget(
    String name,
    Anchor parent,
    List<String> by,
    Shape shape,
    List<String> keyNames,
    List<Attribute> attributes,
    @Nullable Events events,
    boolean addsParents)
    implements Tracked {

  @Override
  public Table table() {
    return Table.model(name);
  }

  @Override
  public List<Field> fields() {
    List<Field> fields = new ArrayList<>(Field.pick(shape.fields(), keyNames));
    attributes.forEach(attribute -> attribute.stored().forEach(fields::add));
    Versions.FIELDS.stream()
        .filter(field -> !field.name().equals(Versions.IS_INFERRED))
        .forEach(fields::add);
    fields.addAll(HashKeys.LOAD_FIELDS);
    return fields;
  }

  @Override
  public List<String> grain() {
    return Relations.plus(by, Relations.minus(keyNames, List.of(parent.hashKey())));
  }

  /** Even without attributes, when all it records is whether a link holds. */
  @Override
  public boolean isVersioned() {
    return true;
  }

  @Override
  public List<String> versionKey() {
    return Relations.plus(keyNames, Versions.VALID_FROM);
  }

  @Override
  public String firstStart(String firstSeen) {
    return firstSeen;
  }

  @Override
  public String isReal(String alias) {
    return "true";
  }

  @Override
  public Map<String, String> stamps(Flow flow, String number) {
    return HashKeys.loadStamps(flow, shape.from().name());
  }

  @Override
  public Layout layout() {
    return layoutAs(Layout.Kind.SATELLITE);
  }

  @Override
  public Input asInput() {
    return new Input(name, fields(), keyNames, table(), "is_current and not is_deleted");
  }

  @Override
  public List<String> anchors() {
    return List.of(parent.name());
  }

  @Override
  public void load(Flow flow) {
    new HistoryLoad(flow, this)
        .load(
            flow.isEmpty(name, table()),
            rows -> {
              if (addsParents) {
                parent.requireFit(flow, rows, shape.fields(), by);
                parent.admit(flow, rows, by, shape.from().name());
              }
            });
  }
}
