package dev.starloom.schedule;

import dev.starloom.project.Schedule;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The jobs that are waiting, and which of them goes next. Its caller keeps threads apart. */
final class Backlog {
  /** In the order of asking. Each has a ticket, which is new whenever it is asked for again. */
  private final Map<Job, Long> tickets = new LinkedHashMap<>();

  private long lastTicket;

  void add(Job job) {
    tickets.put(job, ++lastTicket);
  }

  boolean remove(Job job) {
    return tickets.remove(job) != null;
  }

  List<Job> jobs() {
    return List.copyOf(tickets.keySet());
  }

  long lastTicket() {
    return lastTicket;
  }

  Optional<Job> of(Schedule schedule) {
    return tickets.keySet().stream()
        .filter(job -> schedule.name().equals(job.options().schedule()))
        .findFirst();
  }

  /** The first of the highest priority, or else a larger one that would do its work too. */
  Optional<Job> next(Instant now) {
    List<Job> ready =
        tickets.keySet().stream()
            .filter(job -> job.isReady(now))
            .sorted(Comparator.comparingInt(Job::rank).reversed())
            .toList();
    return ready.stream()
        .reduce(
            (best, other) ->
                other.options().covers(best.options()) && !best.options().covers(other.options())
                    ? other
                    : best);
  }

  /** Removes the jobs that a successful run has done, having started after this ticket. */
  List<Job> absorbedBy(Job done, long ticket) {
    List<Job> absorbed =
        tickets.entrySet().stream()
            .filter(
                each -> each.getValue() <= ticket && done.options().covers(each.getKey().options()))
            .map(Map.Entry::getKey)
            .toList();
    absorbed.forEach(tickets::remove);
    return absorbed;
  }
}
