/**
 * Files on other machines. {@link Remotes} gives the {@link RemoteFileStore} for a URL, which lists
 * through one protocol's {@link FileServer} and fetches a file to the scratch folder when it is
 * first opened. {@link WebClient} makes every HTTP request, also for S3 and for APIs.
 */
@NullMarked
package dev.starloom.source.remote;

import org.jspecify.annotations.NullMarked;
