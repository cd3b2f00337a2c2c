package dev.starloom.access;

/** Someone who has logged in. */
public record User(String name) {}
