package dev.starloom.xmla;

import dev.starloom.cube.Labels;

/** Which parts of a reply the Content property asks for. */
record Content(boolean hasSchema, boolean hasData) {
  static Content of(Request request) {
    String content = Labels.fold(request.property("Content"));
    return new Content(
        !content.equals("none") && !content.startsWith("data"),
        !content.equals("none") && !content.equals("schema"));
  }
}
