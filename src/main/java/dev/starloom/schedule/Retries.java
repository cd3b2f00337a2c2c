package dev.starloom.schedule;

import dev.starloom.project.Schedule;
import dev.starloom.project.Span;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Decides whether a schedule's job goes again after an attempt that failed, and when. */
final class Retries {
  /** How often, and for how long, a schedule tries a warehouse that another process holds. */
  private static final Duration BUSY_PAUSE = Duration.ofSeconds(2);

  private static final Duration BUSY_PATIENCE = Duration.ofHours(6);

  private final Clock clock;
  private final Journal journal;
  private final Map<Job, Instant> blockedSince = new ConcurrentHashMap<>();

  Retries(Clock clock, Journal journal) {
    this.clock = clock;
    this.journal = journal;
  }

  /** Waiting for a busy warehouse uses up no retry. */
  boolean waitsForHolder(Job job, Schedule schedule) {
    if (blockedSince.putIfAbsent(job, clock.instant()) == null) {
      journal.note(schedule.name() + " waits for another process that holds the warehouse.");
    }
    Duration patience = schedule.timeout() == null ? BUSY_PATIENCE : schedule.timeout().duration();
    if (clock.instant().isAfter(blockedSince.getOrDefault(job, clock.instant()).plus(patience))) {
      return false;
    }
    job.postpone(BUSY_PAUSE);
    return true;
  }

  boolean triesAgain(Job job, Schedule schedule) {
    Job.Status status = job.status();
    forget(job);
    Optional<Duration> pause = schedule.pauseAfter(status.failures() + 1);
    pause.ifPresent(
        time -> {
          journal.write(
              Journal.Level.WARNING,
              schedule.name()
                  + " failed, and is tried again in "
                  + new Span(time)
                  + ": "
                  + status.problems().get(0).message());
          job.retryAfter(time);
        });
    return pause.isPresent();
  }

  void forget(Job job) {
    blockedSince.remove(job);
  }
}
