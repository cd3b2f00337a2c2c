package dev.starloom.project.spec;

import dev.starloom.project.yaml.Doc;
import dev.starloom.project.yaml.EntryName;
import dev.starloom.project.yaml.Required;
import dev.starloom.project.yaml.YamlValue;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rows to load into an empty warehouse, and what must come of them. */
public record ProjectTest(
    @EntryName String name,
    @Doc(SharedDocs.DESCRIPTION) @Nullable String description,
    @Doc("Its loads, in order.") @Required List<TestStep> steps,
    @Doc("All rows of some tables after the last load, in any order, by the columns that matter.")
        Map<String, List<Map<String, YamlValue>>> expect,
    @Doc("Cells of cubes after the last load.") List<ExpectedCell> cells) {

  /** One load. */
  public record TestStep(
      @Doc("The load's time. Default: a day after the step before, or 2000-01-01.")
          @Nullable String asOf,
      @Doc("The rows that each source gives. A column that a row leaves out is NULL.")
          Map<String, List<Map<String, YamlValue>>> given,
      @Doc("`true` is `run --full`: a cursor or log source's rows are then all that it has.")
          boolean full,
      @Doc("The load must fail, with an error that has this code or text.") @Nullable String fails,
      @Doc("The rows of some tables after this load.")
          Map<String, List<Map<String, YamlValue>>> expect,
      @Doc("Cells of cubes after this load.") List<ExpectedCell> cells) {}

  /** One figure of a cube. */
  public record ExpectedCell(
      @Doc("The cube; default the project's only one.") @Nullable String cube,
      @Doc("The measure's name.") String measure,
      @Doc("The cell's members, by their MDX names. Default: the grand total.") List<String> at,
      @Doc("Its value. Without one, the cell must be empty.") @Nullable String value) {}
}
