package dev.starloom.load.vault;

import dev.starloom.engine.sql.Table;
import dev.starloom.engine.sql.TableDescription.ForeignKey;
import dev.starloom.load.LoadContext;
import dev.starloom.load.Relations;
import dev.starloom.load.Target;
import dev.starloom.load.scd.ScdAttribute;
import dev.starloom.load.scd.ScdLoad;
import dev.starloom.load.scd.ScdTable;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Layout;
import dev.starloom.load.schema.ModelInput;
import dev.starloom.load.schema.ScdColumns;
import dev.starloom.load.transform.ChangeEvents;
import dev.starloom.load.transform.RowTransform;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
    HubOrLink parent,
    List<String> by,
    RowTransform transform,
    List<String> keyNames,
    List<ScdAttribute> attributes,
    @Nullable ChangeEvents events,
    boolean addsParents)
    implements ScdTable {

  @Override
  public Target withTransform(RowTransform other) {
    return new SatelliteTarget(name, parent, by, other, keyNames, attributes, events, addsParents);
  }

  @Override
  public Table table() {
    return Table.model(name);
  }

  @Override
  public List<Field> fields() {
    List<Field> fields = new ArrayList<>(Field.pick(transform.fields(), keyNames));
    attributes.forEach(attribute -> attribute.storedFields().forEach(fields::add));
    ScdColumns.FIELDS.stream()
        .filter(field -> !field.name().equals(ScdColumns.IS_INFERRED))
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
    return Relations.plus(keyNames, ScdColumns.VALID_FROM);
  }

  @Override
  public Optional<String> surrogateKeyColumn() {
    return Optional.empty();
  }

  @Override
  public boolean backdatesFirstVersion() {
    return false;
  }

  @Override
  public String isFromInput(String alias) {
    return "true";
  }

  @Override
  public Map<String, String> insertOnlyValues(LoadContext context, String number) {
    return HashKeys.loadColumnValues(context, transform.from().name());
  }

  @Override
  public Layout layout() {
    return layoutAs(Layout.Kind.SATELLITE);
  }

  @Override
  public ModelInput asInput() {
    return new ModelInput(name, fields(), keyNames, table(), "is_current and not is_deleted");
  }

  @Override
  public List<String> vaultParents() {
    return List.of(parent.name());
  }

  @Override
  public List<String> primaryKey() {
    return versionKey();
  }

  @Override
  public List<ForeignKey> foreignKeys() {
    return List.of(new ForeignKey(parent.hashKey(), parent.name(), parent.hashKey()));
  }

  @Override
  public void load(LoadContext context) {
    new ScdLoad(context, this)
        .load(
            context.isEmpty(name, table()),
            rows -> {
              if (addsParents) {
                parent.requireKeysFit(context, rows, transform.fields(), by);
                parent.addMissingKeys(context, rows, by, transform.from().name());
              }
            });
  }
}
