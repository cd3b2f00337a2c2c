package dev.starloom.access;

import dev.starloom.project.Role;

/** Someone who has logged in. */
public record User(String name, Role role) {}
