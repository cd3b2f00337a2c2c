package dev.starloom.release.clone;

import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Table;
import dev.starloom.load.fact.FactTarget;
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
      session.tablesIn(FactTarget.ARCHIVE).stream()
          .filter(OwnTables::isKeptByRollback)
          .forEach(tables::add);
    }
    return tables;
  }

  static List<Layout.Part> partsOf(Catalog catalog) {
    return catalog.entries().values().stream()
        .flatMap(entry -> entry.layout().parts().stream())
        .toList();
  }

  static boolean isKeptByRollback(Table table) {
    return table.schema().equals(FactTarget.ARCHIVE) && table.name().matches("run\\d+_.+");
  }
}
