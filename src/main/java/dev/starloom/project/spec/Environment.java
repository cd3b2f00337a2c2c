package dev.starloom.project.spec;

import dev.starloom.project.yaml.Doc;
import dev.starloom.project.yaml.Identifiers;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What differs in one place where the project runs. Each setting replaces the project's whole. */
public record Environment(
    @Doc("Its warehouse.") @Nullable Database warehouse,
    @Doc("Its settings for Spark.") @Nullable Cluster cluster,
    @Doc("Its source databases; each replaces the connection of that name.") @Identifiers
        Map<String, Database> connections,
    @Doc("Its remotes; each replaces the remote of that name, or adds one.") @Identifiers
        Map<String, Remote> remotes,
    @Doc("Its schedules; each replaces the schedule of that name, or adds one.") @Identifiers
        Map<String, Schedule> schedules,
    @Doc("Its alerts.") @Nullable Alerting alerts,
    @Doc("Its mail server.") @Nullable MailServer mail,
    @Doc("Its retention.") @Nullable LogRetention retention,
    @Doc("Its copies for BI tools.") @Nullable Publication publish) {}
