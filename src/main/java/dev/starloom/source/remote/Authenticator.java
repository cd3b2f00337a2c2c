package dev.starloom.source.remote;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.List;

/** Tells a server who is asking. A {@link WebClient} asks it anew for each try. */
interface Authenticator {
  /** A request for this address, with whatever its server may be told. */
  HttpRequest.Builder requestFor(String method, URI uri) throws IOException;

  /** After a request was refused with status 401: whether another has better chances. */
  default boolean renewAfter(HttpRequest refused) {
    return false;
  }

  /** What a server's answer must not be quoted with. */
  List<String> secrets();
}
