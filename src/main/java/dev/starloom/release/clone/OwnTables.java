package dev.starloom.release.clone;

import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Table;
import dev.starloom.load.fact.RollbackCopies;
import dev.starloom.load.schema.Layout;
import dev.starloom.plan.catalog.Catalog;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Tells Starloom's tables from others that share their database. */
final class OwnTables {
  private OwnTables() {}

  static Set<Table> in(Session session, Catalog catalog) {
    Set<Table> tables = new LinkedHashSet<>();
    if (catalog.isSetUp()) {
      partsOf(catalog).forEach(part -> tables.add(part.table()));
      tables.addAll(session.tablesIn(Table.INTERNAL));
      tables.addAll(RollbackCopies.in(session));
    }
    return tables;
  }

  static List<Layout.Part> partsOf(Catalog catalog) {
    return catalog.entries().values().stream()
        .flatMap(entry -> entry.layout().parts().stream())
        .toList();
  }
}
