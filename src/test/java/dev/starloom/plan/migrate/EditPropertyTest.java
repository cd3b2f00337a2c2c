package dev.starloom.plan.migrate;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.plan.migrate.EditableProject.Kind;
import dev.starloom.testing.Slow;
import dev.starloom.testing.TestWarehouse;
import dev.starloom.testing.TestWarehouse.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random nights on which files come, move, are packed, sent again and removed, settings are edited,
 * and a branch fails. After each, the run either refused and changed nothing, or gave what a new
 * warehouse gives from everything ever delivered.
 */
@Slow
class EditPropertyTest {
  private static final int NIGHTS = 7;

  /** Half an hour before the hour that Berlin's clocks repeat. */
  private static final Instant AUTUMN = Instant.parse("2024-10-26T23:30:00Z");

  /**
   * A file of orders.
   *
   * @param place where it lies below the folder; null once it is removed or overwritten
   * @param oracleName its name among all that were ever delivered
   */
  private record Delivery(String oracleName, String text, String place, FileTime time) {
    Delivery at(String other) {
      return new Delivery(oracleName, text, other, time);
    }
  }

  private Random random;
  private TestWarehouse warehouse;
  private EditableProject project;
  private List<Delivery> deliveries;
  private final Map<String, String> shopFiles = new TreeMap<>();
  private final List<String> story = new ArrayList<>();

  /** The files that a committed run has read. Any other was not delivered if it is removed. */
  private final Set<String> read = new HashSet<>();

  private int lastNumber;
  private int memoFrom;
  private int netFrom;
  private boolean mayRefuse;
  private boolean hasOverwritten;
  private boolean mayStayRefused;

  @ParameterizedTest(name = "{0}, seed {1}")
  @MethodSource("dev.starloom.testing.Seeds#onEveryEngine")
  void aRunRefusesOrEqualsANewWarehouse(TestWarehouse tested, int seed) throws IOException {
    random = new Random(seed * 7_919L);
    warehouse = tested;
    project = new EditableProject(random);
    deliveries = new ArrayList<>();
    lastNumber = 6;
    netFrom = Integer.MAX_VALUE;
    memoFrom = project.kind == Kind.FULL_KEYLESS ? Integer.MAX_VALUE : 5 + random.nextInt(8);
    deliver();
    changeShops();
    try {
      for (int night = 0; night < NIGHTS; night++) {
        passNight(LocalDate.of(2024, 11, 1).plusDays(12L * night).toString(), night);
      }
    } catch (AssertionError e) {
      throw new AssertionError(
          e.getMessage() + "\n" + String.join("\n", story) + "\n" + project.yaml(), e);
    }
  }

  private void passNight(String day, int night) throws IOException {
    EditableProject projectBefore = new EditableProject(project);
    List<Delivery> deliveriesBefore = List.copyOf(deliveries);
    int netFromBefore = netFrom;
    String stored = night == 0 ? "" : everythingStored();
    mayRefuse = mayStayRefused;
    for (int i = night == 0 ? 0 : 1 + random.nextInt(3); i > 0; i--) {
      act();
    }
    deliveries.removeIf(each -> each.place() == null && !read.contains(each.oracleName()));
    if (!project.get("MEMO").isEmpty()
        && deliveries.stream().noneMatch(each -> each.text().contains("memo"))) {
      // A new warehouse would refuse a column that no file has.
      lastNumber = Math.max(lastNumber, memoFrom);
      deliver();
    }
    Outcome outcome = run(day);
    if (isRefusal(outcome)) {
      assertThat(night > 0 && (mayRefuse || hasLostFiles()))
          .as("a refusal has a reason: " + outcome.said())
          .isTrue();
      assertThat(everythingStored()).as("a refusal changes nothing").isEqualTo(stored);
      if (random.nextBoolean() && !hasOverwritten && project.kind != Kind.FULL_KEYLESS) {
        story.add("put every file back");
        deliveries.replaceAll(
            each -> each.place() == null ? each.at("back/" + each.oracleName()) : each);
        outcome = run(day);
      }
    }
    if (isRefusal(outcome)) {
      story.add("undo the night");
      project = projectBefore;
      deliveries = new ArrayList<>(deliveriesBefore);
      netFrom = netFromBefore;
      return;
    }
    if (outcome.said().contains("read " + project.get("SOURCE") + ": failed")) {
      assertThat(mayRefuse || hasLostFiles()).as("a refusal has a reason").isTrue();
      story.add("take the unread copies away");
      deliveries.removeIf(
          each -> each.oracleName().contains("_copy") && !read.contains(each.oracleName()));
      return;
    }
    deliveries.forEach(each -> read.add(each.oracleName()));
    compareWithANewWarehouse(day);
    if (night == NIGHTS - 1 && outcome.exitCode() == 0) {
      warehouse.assertSound();
    }
  }

  private boolean hasLostFiles() {
    return hasOverwritten || deliveries.stream().anyMatch(each -> each.place() == null);
  }

  private static boolean isRefusal(Outcome outcome) {
    return outcome.exitCode() != 0 && !outcome.said().contains("partial");
  }

  private void act() {
    boolean isFull = project.kind == Kind.FULL_KEYLESS;
    switch (random.nextInt(16)) {
      case 0, 1, 2 -> deliver();
      case 3, 4, 5, 6, 7 -> edit();
      case 8 -> changeShops();
      case 9, 10 -> {
        mayRefuse |= isFull;
        // A full source cannot do without any file.
        if (!isFull || deliveries.stream().filter(each -> each.place() != null).count() > 1) {
          change("remove", each -> each.at(null));
        }
      }
      case 11 ->
          change(
              "move",
              each ->
                  each.at(
                      random.nextBoolean()
                          ? "zz/" + ownName(each)
                          : each.place().replaceFirst("(\\.gz)?$", ".gz")));
      case 12 -> resend();
      case 13 -> overwrite();
      case 14 -> {
        project.failsABranch = !project.failsABranch;
        story.add("a branch fails: " + project.failsABranch);
        deliver();
      }
      default -> rename();
    }
  }

  private void edit() {
    String edit = project.edit(random);
    story.add(edit);
    // These may drop what is stored.
    mayStayRefused |= Stream.of("SOURCE", "INPUT", "RULES").anyMatch(edit::startsWith);
    mayRefuse |= mayStayRefused;
  }

  private void rename() {
    if (project.kind.hasKey() && random.nextInt(3) == 0) {
      // Only a file with today's headings can come last.
      anyPresent()
          .filter(
              old ->
                  old.text()
                      .lines()
                      .findFirst()
                      .equals(ordersOf(lastNumber + 1).lines().findFirst()))
          .ifPresent(
              old -> {
                String name = "o_" + ++lastNumber + ".csv";
                story.add("rename " + old.place() + " to " + name);
                deliveries.set(deliveries.indexOf(old), old.at(null));
                deliveries.add(new Delivery(name, old.text(), name, old.time()));
              });
    } else if (random.nextBoolean() || project.amount.equals("net")) {
      project.folder = project.folder.equals("in") ? "drop" : "in";
      story.add("the folder is now " + project.folder);
    } else {
      project.amount = "net";
      netFrom = lastNumber + 1;
      story.add("amt is now net");
    }
  }

  private static String ownName(Delivery delivery) {
    return Path.of(delivery.place()).getFileName().toString();
  }

  private Optional<Delivery> anyPresent() {
    List<Delivery> present = deliveries.stream().filter(each -> each.place() != null).toList();
    return present.isEmpty()
        ? Optional.empty()
        : Optional.of(present.get(random.nextInt(present.size())));
  }

  private void change(String verb, UnaryOperator<Delivery> change) {
    anyPresent()
        .ifPresent(
            old -> {
              Delivery now = change.apply(old);
              story.add(verb + " " + old.place() + " to " + now.place());
              deliveries.set(deliveries.indexOf(old), now);
            });
  }

  private void deliver() {
    // Now and then a file is late.
    int late = random.nextInt(6);
    boolean isLate =
        random.nextInt(4) == 0
            && deliveries.stream()
                .noneMatch(each -> each.oracleName().startsWith("o_" + late + "."));
    int number = isLate && project.get("MEMO").isEmpty() ? late : ++lastNumber;
    add("o_" + number + ".csv", ordersOf(number));
  }

  private void add(String name, String text) {
    story.add("deliver " + name + "\n" + text);
    deliveries.add(new Delivery(name, text, name, newTime()));
  }

  private FileTime newTime() {
    return FileTime.from(AUTUMN.plusSeconds(story.size()));
  }

  private void resend() {
    if (random.nextBoolean()) {
      // If it is moved too, it cannot be told from a copy.
      mayStayRefused |= project.kind == Kind.KEYLESS;
      mayRefuse |= mayStayRefused;
      change(
          "touch", each -> new Delivery(each.oracleName(), each.text(), each.place(), newTime()));
    } else if (!project.failsABranch) {
      anyPresent()
          .ifPresent(
              old -> {
                mayRefuse = true;
                add(old.oracleName().replace(".csv", "_copy" + story.size() + ".csv"), old.text());
              });
    }
  }

  /** At the same time, and often the same size. */
  private void overwrite() {
    if (project.kind == Kind.KEYLESS) {
      return;
    }
    anyPresent()
        .filter(old -> deliveries.stream().noneMatch(each -> each.oracleName().contains("_copy")))
        .ifPresent(
            old -> {
              String text = old.text().replaceFirst("Z;\\d;", "Z;" + random.nextInt(10) + ";");
              story.add("overwrite " + old.place() + "\n" + text);
              hasOverwritten = project.kind != Kind.FULL_KEYLESS;
              deliveries.set(deliveries.indexOf(old), old.at(null));
              deliveries.add(
                  new Delivery(
                      old.oracleName().replace(".csv", "_v" + story.size() + ".csv"),
                      text,
                      old.place(),
                      old.time()));
            });
  }

  private String ordersOf(int number) {
    StringBuilder text =
        new StringBuilder(
            "id;shop;day;seen;qty;%s;tag;op%s\n"
                .formatted(number >= netFrom ? "net" : "amt", number >= memoFrom ? ";memo" : ""));
    List<Integer> ids = IntStream.rangeClosed(1, 7).boxed().collect(Collectors.toList());
    Collections.shuffle(ids, random);
    for (int id : ids.subList(0, 2 + random.nextInt(3))) {
      text.append(
          "%d;%d;%02d/%02d/2024;%s;%d;%d.%d50;%s;%s%s\n"
              .formatted(
                  id,
                  1 + random.nextInt(3),
                  1 + random.nextInt(12),
                  1 + random.nextInt(12),
                  anyInstant(),
                  random.nextInt(10),
                  1 + random.nextInt(9),
                  random.nextInt(10),
                  random.nextInt(3) == 0 ? "none" : "t" + number,
                  "UUUUDX".charAt(random.nextInt(6)),
                  number >= memoFrom ? ";m" + random.nextInt(9) : ""));
    }
    if (project.kind == Kind.FULL_KEYLESS && deliveries.isEmpty()) {
      text.append("9;1;01/01/2024;soon;1;1.250;t;U\n");
    }
    return text.toString();
  }

  /** Some are an hour apart, and so at the same time on the clock. */
  private Instant anyInstant() {
    return AUTUMN.plus(Duration.ofMinutes(30L * random.nextInt(6)));
  }

  private void changeShops() {
    String text =
        IntStream.rangeClosed(1, 2)
            .mapToObj(
                shop ->
                    (shop + random.nextInt(2) * (shop - 1))
                        + ","
                        + "ABC".charAt(random.nextInt(3))
                        + ","
                        + anyInstant())
            .collect(joining("\n", "shop,town,since\n", ""));
    story.add("shops\n" + text);
    shopFiles.put("shops/" + shopFiles.size() + ".csv", text);
  }

  private Outcome run(String day) throws IOException {
    layOut();
    List<String> flags = new ArrayList<>();
    project.allowances().forEach(name -> flags.addAll(List.of("--allow", name)));
    if (project.failsABranch) {
      flags.add("--keep-going");
    }
    Outcome outcome = warehouse.run(day, flags.toArray(String[]::new));
    // A new warehouse lacks the rows that an edit removes too.
    Pattern removal = Pattern.compile("After the edit of .* --allow (\\w+)");
    for (Matcher asked = removal.matcher(outcome.said());
        asked.find();
        asked = removal.matcher(outcome.said())) {
      assertThat(flags).doesNotContain(asked.group(1));
      flags.addAll(List.of("--allow", asked.group(1)));
      outcome = warehouse.run(day, flags.toArray(String[]::new));
    }
    story.add(
        "run "
            + day
            + ": exit "
            + outcome.exitCode()
            + (outcome.exitCode() == 0 ? "" : "\n" + outcome.said()));
    assertThat(outcome.said()).doesNotContain("INTERNAL", "SQL_FAILED");
    return outcome;
  }

  private void layOut() throws IOException {
    for (String name : List.of("in", "drop")) {
      Path folder = Files.createDirectories(warehouse.folder().resolve(name));
      try (Stream<Path> files = Files.walk(folder)) {
        files.filter(Files::isRegularFile).forEach(file -> warehouse.remove(file.toString()));
      }
    }
    for (Delivery delivery : deliveries) {
      if (delivery.place() != null) {
        String path = project.folder + "/" + delivery.place();
        warehouse.file("next", delivery.text().strip());
        Files.setLastModifiedTime(warehouse.folder().resolve("next"), delivery.time());
        warehouse.move("next", path);
      }
    }
    shopFiles.forEach(warehouse::file);
    warehouse.project(project.yaml());
  }

  private String everythingStored() {
    return String.join(
        "\n",
        warehouse.rows(
            "select source || name || value as line from starloom.source_state union all select name || logic || coalesce(settings, '') from starloom.models union all select cast(f as text) from f_order as f union all select cast(f as text) from f_audit as f union all select cast(d as text) from dim_shop as d order by 1"));
  }

  private void compareWithANewWarehouse(String day) throws IOException {
    Map<String, String> tables = project.comparedTables();
    tables
        .keySet()
        .retainAll(
            warehouse.rows(
                "select name from starloom.steps where status = 'succeeded' and run_id = (select max(run_id) from starloom.runs)"));
    if (tables.isEmpty()) {
      return;
    }
    String rows =
        tables.entrySet().stream()
            .map(
                each ->
                    "select '%s ' || line as line from (%s) as t"
                        .formatted(each.getKey(), each.getValue()))
            .collect(joining(" union all "));
    EditableProject sound = new EditableProject(project);
    sound.failsABranch = false;
    try (TestWarehouse fresh = new TestWarehouse(warehouse.engine())) {
      deliveries.stream()
          .filter(each -> each.place() != null || project.kind != Kind.FULL_KEYLESS)
          .forEach(
              each -> fresh.file(project.folder + "/" + each.oracleName(), each.text().strip()));
      shopFiles.forEach(fresh::file);
      fresh.project(sound.yaml()).load(day);
      assertThat(warehouse.rows(rows)).containsExactlyInAnyOrderElementsOf(fresh.rows(rows));
    }
  }
}
