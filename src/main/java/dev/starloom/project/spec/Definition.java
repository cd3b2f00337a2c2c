package dev.starloom.project.spec;

import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.project.scalar.Zone;
import dev.starloom.project.yaml.Affects;
import dev.starloom.project.yaml.Doc;
import dev.starloom.project.yaml.Effect;
import dev.starloom.project.yaml.Identifiers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Everything that the project's files say. */
public record Definition(
    @Doc("The project's name.") @Affects(Effect.NOTHING) String name,
    @Doc(
            "An IANA time zone, such as `Europe/Berlin`. Timestamps are stored as its local"
                + " time. Default UTC.")
        @Affects(Effect.LAYOUT)
        @Nullable Zone timezone,
    @Doc("DuckDB, PostgreSQL or Spark. Default: `warehouse.duckdb` in the project.")
        @Affects(Effect.NOTHING)
        @Nullable Database warehouse,
    @Doc("Settings for a warehouse on Spark.") @Affects(Effect.NOTHING) @Nullable Cluster cluster,
    @Doc("Source databases, by name.") @Affects(Effect.SELECTION) @Identifiers
        Map<String, Database> connections,
    @Doc("Logins for the S3 buckets, SFTP servers and web servers that sources read.")
        @Affects(Effect.NOTHING)
        @Identifiers
        Map<String, Remote> remotes,
    @Doc("Files, tables and queries to read.") @Affects(Effect.LAYOUT) @Identifiers
        Map<String, Source> sources,
    @Doc("SQL queries whose results are stored as tables.") @Affects(Effect.LAYOUT) @Identifiers
        Map<String, View> views,
    @Doc("Dimension tables.") @Affects(Effect.LAYOUT) @Identifiers
        Map<String, Dimension> dimensions,
    @Doc("Fact tables.") @Affects(Effect.LAYOUT) @Identifiers Map<String, Fact> facts,
    @Doc("Bridge tables, for many-to-many relationships between dimensions.")
        @Affects(Effect.LAYOUT)
        @Identifiers
        Map<String, Bridge> bridges,
    @Doc("A Data Vault's hubs, links and satellites.") @Affects(Effect.LAYOUT)
        @Nullable Vault vault,
    @Doc("Tests of whole tables, which a run makes before it commits.")
        @Affects(Effect.NOTHING)
        @Identifiers
        Map<String, TableCheck> checks,
    @Doc("Measures and hierarchies for MDX and Excel.") @Affects(Effect.NOTHING)
        Map<String, Cube> cubes,
    @Doc("Figures, tables and charts, for the app, files and e-mail.")
        @Affects(Effect.NOTHING)
        @Identifiers
        Map<String, Report> reports,
    @Doc("Given rows and what must come of them, for `starloom test`.")
        @Affects(Effect.NOTHING)
        @Identifiers
        Map<String, ProjectTest> tests,
    @Doc("Row-level security: user roles that see only some members of some cubes.")
        @Affects(Effect.NOTHING)
        @Identifiers
        Map<String, Role> roles,
    @Doc("Loads that run at set times, or on request by name.")
        @Affects(Effect.NOTHING)
        @Identifiers
        Map<String, Schedule> schedules,
    @Doc("Limits on how many sources of one system are read at once.")
        @Affects(Effect.NOTHING)
        @Identifiers
        Map<String, ReadQueue> queues,
    @Doc("Where to send alerts about failures, rejects and overdue sources.")
        @Affects(Effect.NOTHING)
        @Nullable Alerting alerts,
    @Doc("The SMTP server for alerts and reports.") @Affects(Effect.NOTHING)
        @Nullable MailServer mail,
    @Doc(
            "The secret that `mask: hash` is keyed by. Default: a random one, in `.starloom/mask-secret`.")
        @Affects(Effect.NOTHING)
        @Nullable String maskSecret,
    @Doc("How long logs and rejects are kept.") @Affects(Effect.NOTHING)
        @Nullable LogRetention retention,
    @Doc("Copies of the tables for BI tools, in files or other databases, renewed after each run.")
        @Affects(Effect.NOTHING)
        @Nullable Publication publish,
    // These two are empty once read: they have been written out into the entries above.
    @Doc("Many tables of a connection in one entry; each becomes a source.")
        @Affects(Effect.NOTHING)
        Map<String, SourceGroup> sourceGroups,
    @Doc("Settings for every source, dimension or fact that does not state them.")
        @Affects(Effect.NOTHING)
        @Nullable Defaults defaults,
    // Always empty once read: the chosen one has taken the place of the settings above.
    @Doc("Settings for environments such as test and prod; `--env` chooses one.")
        @Affects(Effect.NOTHING)
        Map<String, Environment> environments) {

  public Vault dataVault() {
    return vault == null ? Vault.EMPTY : vault;
  }

  /** Of the remotes whose URL this one is at or under, the nearest. */
  public Optional<Remote> remoteOf(RemoteUrl url) {
    return remotes.values().stream()
        .filter(remote -> RemoteUrl.tryParse(remote.url()).filter(url::isWithin).isPresent())
        .max(
            Comparator.comparing(
                remote -> RemoteUrl.of(remote.url()),
                Comparator.comparing((RemoteUrl own) -> own.path().replaceFirst("/$", "").length())
                    .thenComparing(RemoteUrl::user)));
  }

  /** Every table that is shaped from an input. */
  public List<Model> models() {
    List<Model> models = new ArrayList<>(dimensions.values());
    models.addAll(facts.values());
    models.addAll(bridges.values());
    models.addAll(dataVault().links().values());
    dataVault()
        .satellites()
        .values()
        .forEach(satellite -> models.add(dataVault().inheritingFromLink(satellite)));
    return models;
  }

  /** The names in each section, by its dotted path, whose entries share the one namespace. */
  public Map<String, Set<String>> namesBySection() {
    Map<String, Set<String>> sections = new LinkedHashMap<>();
    sections.put("sources", sources.keySet());
    sections.put("views", views.keySet());
    sections.put("dimensions", dimensions.keySet());
    sections.put("facts", facts.keySet());
    sections.put("bridges", bridges.keySet());
    sections.put("vault.hubs", dataVault().hubs().keySet());
    sections.put("vault.links", dataVault().links().keySet());
    sections.put("vault.satellites", dataVault().satellites().keySet());
    sections.put("vault.views", dataVault().views().keySet());
    return sections;
  }

  public boolean hasPersonalData() {
    return sources.values().stream().anyMatch(source -> !source.personal().isEmpty());
  }

  /** Whether a source's rows have a masked value: its own, or another's in the same lines. */
  public boolean seesMaskedText(Source source) {
    return !source.mask().isEmpty()
        || (source.connection() == null
            && sources.values().stream()
                .anyMatch(other -> !other.mask().isEmpty() && other.sharesRowsWith(source)));
  }

  /** A cube's facts and bridges, and the dimensions that they lead to. */
  public Set<String> tablesOf(Cube cube) {
    List<String> tables = new ArrayList<>(cube.allFacts());
    cube.dimensions().values().stream()
        .flatMap(dimension -> Stream.ofNullable(dimension.bridge()))
        .forEach(tables::add);
    for (int i = 0; i < tables.size(); i++) {
      referencesOf(tables.get(i)).values().stream()
          .map(Reference::dimension)
          .filter(dimension -> !tables.contains(dimension))
          .forEachOrdered(tables::add);
    }
    return Set.copyOf(tables);
  }

  /** A table's references, by role. */
  public Map<String, Reference> referencesOf(String table) {
    return models().stream()
        .filter(model -> model.name().equals(table))
        .findFirst()
        .map(Model::references)
        .orElse(Map.of());
  }

  public List<Delivery> deliveries() {
    return publish == null ? List.of() : List.copyOf(publish.databases().values());
  }

  /** The description of the view or table of this name. */
  public Optional<String> descriptionOf(String name) {
    return Stream.of(
            Optional.ofNullable(views.get(name)).map(View::description),
            Optional.ofNullable(dimensions.get(name)).map(Dimension::description),
            Optional.ofNullable(facts.get(name)).map(Fact::description),
            Optional.ofNullable(bridges.get(name)).map(Bridge::description),
            Optional.ofNullable(dataVault().hubs().get(name)).map(Vault.Hub::description),
            Optional.ofNullable(dataVault().links().get(name)).map(Vault.Link::description),
            Optional.ofNullable(dataVault().satellites().get(name))
                .map(Vault.Satellite::description),
            Optional.ofNullable(dataVault().views().get(name)).map(Vault.VaultView::description))
        .flatMap(Optional::stream)
        .findFirst();
  }

  /** Whether an input's column only says when its row changed. */
  public boolean isChangeTimestamp(@Nullable String input, String column) {
    if (input == null) {
      return false;
    }
    Source source = sources.get(input);
    View view = views.get(input);
    return (source != null && source.isChangeTimestamp(column))
        || (view != null && view.timeColumn().filter(column::equals).isPresent());
  }
}
