package dev.starloom.mdx.bind;

import static java.util.Objects.requireNonNull;

import dev.starloom.error.DidYouMean;
import dev.starloom.error.ErrorCode;
import dev.starloom.mdx.parse.ParsedExpression;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What parsing and binding need to know of the functions: their signatures and their flags. */
public final class FunctionCatalog {
  private final Map<String, FunctionSignature> byName =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Set<String> flags;

  /**
   * @param flags the bare words, in capitals, that some function takes
   */
  public FunctionCatalog(Collection<FunctionSignature> signatures, Collection<String> flags) {
    signatures.forEach(signature -> byName.put(signature.name(), signature));
    this.flags = Set.copyOf(flags);
  }

  public Set<String> names() {
    return Collections.unmodifiableSet(byName.keySet());
  }

  /** Whether a bare word after a dot is a call, and not a part of a name. */
  public boolean isMethod(String word) {
    return byName.containsKey("." + word);
  }

  public FunctionSignature named(String name) {
    return requireNonNull(byName.get(name));
  }

  public boolean isFlag(String word) {
    return flags.contains(word);
  }

  /** The function that is called. An unknown one, or a wrong count of arguments, is an error. */
  FunctionSignature find(ParsedExpression.Call call) {
    FunctionSignature function = byName.get(call.function());
    if (function == null) {
      throw call.position()
          .error(
              ErrorCode.MDX_UNSUPPORTED,
              "There is no function "
                  + call.function()
                  + ". "
                  + DidYouMean.hint(
                      call.function(),
                      names().stream().filter(name -> name.matches("\\.?\\w+")).toList()));
    }
    int given = call.arguments().size();
    if (given < function.least() || given > function.most()) {
      int target = function.name().startsWith(".") ? 1 : 0;
      String most =
          function.most() == FunctionSignature.ANY
              ? " or more"
              : " to " + (function.most() - target);
      throw call.position()
          .invalid(
              function.name()
                  + " takes "
                  + (function.least() - target)
                  + (function.least() == function.most() ? "" : most)
                  + " arguments, not "
                  + (given - target)
                  + ".");
    }
    return function;
  }
}
