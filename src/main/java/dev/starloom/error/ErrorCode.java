package dev.starloom.error;

import static dev.starloom.error.Blame.PROJECT;
import static dev.starloom.error.Blame.WORK;

/**
 * Every way in which Starloom says no. Scripts match these names and run logs store them, so a name
 * stays. docs/errors.md is generated from this list.
 */
public enum ErrorCode {
  ALERT_UNDELIVERED(
      WORK,
      "An alert could not be sent by mail or webhook. The message gives the reason; correct the address or the server."),
  ALREADY_SERVED(
      WORK, "Another process already serves this project. Use that server, or stop it first."),
  AMBIGUOUS_FILE_ORDER(
      WORK,
      "The order of two files depends on how the dates in their names are read. Set `date_in_name` on the source."),
  AMBIGUOUS_SPELLING(
      WORK,
      "A column's dates or numbers can be read in two ways, as 01/02/2024 can. Set the date format or decimal mark that the message asks for."),
  BAD_BACKUP(
      PROJECT,
      "The file to restore is not a usable backup. Name a file that `starloom backup` wrote."),
  BAD_CALL(
      PROJECT,
      "The command's arguments do not go together, or one is missing. See the command's `--help`."),
  BAD_DATE(
      WORK,
      "A date lies outside the years 1 to 9999, which a date dimension covers. Correct it, or reject such rows with a check."),
  BAD_HISTORY(
      WORK,
      "The history that a dimension adopts from another system is inconsistent. Correct the rows that the message lists."),
  BAD_KEYSTORE(
      PROJECT,
      "The TLS keystore cannot be opened. Give a PKCS #12 file, with its password in `STARLOOM_TLS_PASSWORD`."),
  BAD_LEDGER(
      WORK,
      "The table in which a Spark warehouse records its commits has a damaged property. Put back its earlier value from the Iceberg table's metadata."),
  BAD_LOGINS(
      PROJECT, "A line of the logins file is damaged. Remove the line, and add the user again."),
  BAD_MENDED_FILE(
      WORK,
      "A file of corrected rejects is not laid out as it was exported. Correct the line that the message names, or export the rejects again."),
  BAD_NAME(
      PROJECT,
      "A name is too long, is reserved or has a character that is not allowed. Choose another."),
  BAD_PERIOD(
      WORK,
      "A periodic snapshot that carries balances forward needs one date for each period, without a time of day. Derive such a date."),
  BAD_RELEASE(
      PROJECT,
      "The file is not a release archive, or was changed after it was built. Build or copy it again."),
  BAD_REQUEST(
      PROJECT,
      "A request to the HTTP API has a missing or malformed parameter or body. Correct the part that the message names."),
  BAD_SETTING(
      PROJECT,
      "A setting in the project breaks a rule or conflicts with another. Correct it at the place shown."),
  BAD_SQL(PROJECT, "SQL in the project cannot be parsed or run. Correct it at the place shown."),
  BAD_SSAS_FILE(
      PROJECT,
      "A file given to `starloom init` is not the XML of a multidimensional Analysis Services model. Save or script it again."),
  BAD_TIME(
      PROJECT,
      "A time on the command line is malformed, in the future or before an earlier run. Write it like 2024-03-01T02:30, within the range that the message gives."),
  BAD_TREE(
      WORK,
      "A parent-child hierarchy has a cycle, too many levels or an unknown sign. Correct the members that are named at the source, and run again."),
  BAD_VALUE(
      PROJECT,
      "A setting, option or parameter has a value that it cannot take. The message says what it takes."),
  BAD_YAML(
      PROJECT,
      "A project file is not valid YAML. Check the indentation, and quote values that hold a colon, an asterisk, a hash or braces."),
  CANCELLED(
      WORK,
      "Someone cancelled the run or query. A cancelled run changes nothing, so start it again when you want it."),
  CANNOT_CONVERT(
      PROJECT,
      "A column's type was changed, and a stored value does not fit the new type. Keep the old type, or choose one that holds the value."),
  CANNOT_LISTEN(
      WORK,
      "The server cannot open its port or its command socket. If the port is taken, choose another with `--port`."),
  CANNOT_BACKFILL(
      PROJECT,
      "A date range of this table cannot be read again. The message says why, and what to use instead."),
  CANNOT_MEND(
      PROJECT,
      "Corrected rejects cannot be loaded into this source. Correct the rows where they come from, and run again."),
  CHANGED_FILE(
      WORK,
      "A loaded file has new content, and its source has no key to tell old rows from new. Set `changed_file` on the source."),
  CHECK_FAILED(
      WORK, "Rows of a table, or tables as a whole, fail a check. Correct the data or the check."),
  COLUMNS_CHANGED(
      WORK,
      "A source's table has changed its columns, and `--keep-going` left it out. Bring the project in line, as the message explains."),
  COMMIT_UNKNOWN(
      WORK,
      "The commit was sent, but no answer confirmed it. See `starloom log` for whether the run was stored."),
  CONFLICTING_KEY(
      WORK,
      "A table gets different rows for the same key. Add columns to its key, or make its input give one row per key."),
  CONNECTION_LOST(WORK, "The connection to the warehouse broke. Try again when it is back."),
  COPIED_FILE(
      WORK,
      "A new file has the same content as another, and its source has no key. Remove the copy, or set `copied_file` on the source."),
  CUBE_SQL_UNSUPPORTED(
      PROJECT,
      "SQL on a cube asks for something that has no exact answer, such as a sum of distinct counts. Rewrite it as the message says."),
  CURSOR_WENT_BACK(
      WORK,
      "A source's database was restored, so its `rowversion` values repeat. Run with `--full` to read the whole table and go on from there."),
  CUT_OFF_FILE(
      WORK, "A file seems to end before its last row does. Get the whole file, and run again."),
  CYCLE(
      PROJECT,
      "Tables or views depend on each other in a circle, so none can be loaded first. Remove one of the dependencies."),
  DAMAGED_RELEASE(
      WORK,
      "The copy of a release that the warehouse stores is damaged. Put its row of `starloom.releases` back from a backup."),
  DATA_LOSS(
      PROJECT,
      "A change to the project would drop stored data. Undo the change, or accept the loss with the `--allow` that the message gives."),
  DELIVERY_BLOCKED(
      WORK,
      "Something in a database that is delivered to is in the way, such as a view or a table that Starloom did not make. Do as the message says, then run `starloom deliver`."),
  DELIVERY_FAILED(
      WORK,
      "A database that is delivered to refused a statement, or the connection broke. It still holds one whole run, and the next delivery catches up."),
  DISK_FULL(WORK, "There is no room to write. Free some space, and try again."),
  DUPLICATE(PROJECT, 409, "A name or a setting is given twice. Rename or remove one of them."),
  DUPLICATE_COLUMN(WORK, "A file's header names a column twice. Rename one of them."),
  EDITED_MEANWHILE(
      PROJECT,
      409,
      "The report changed while you were editing it. Open it again, and repeat your edit."),
  EMPTY_FILE(
      WORK, "A source file has no content, not even a header. Get the file again, or remove it."),
  ENDLESS_INFERENCE(
      WORK,
      "A view keeps adding inferred members to a table that it also reads. Have the view read that table's source instead."),
  FILE_EXISTS(
      PROJECT,
      "The file that the command would write is already there, and was left alone. Name another."),
  FILE_IN_MOTION(WORK, "A file changed while it was being read. Run again once it is complete."),
  FOLDER_TAKEN(
      PROJECT,
      "The folder holds a project or other files, or a server runs in it. Name another with `-p`."),
  FORBIDDEN(
      PROJECT,
      403,
      "Your role may not do this, or the request came from another site. Use a login whose role allows it, on the server's own address."),
  INCOMPLETE_INSTALLATION(
      WORK, "Spark's driver is not installed. Unpack its zip into Starloom's folder."),
  INPUT_INCOMPLETE(
      PROJECT,
      "A table must be computed again, but its source no longer holds all of the rows. Put them back, or accept the loss as the message says."),
  INTERNAL(
      WORK,
      500,
      "Starloom has a bug. Please report it, with the output that `STARLOOM_TRACE=1` gives."),
  KEY_MISMATCH(
      PROJECT,
      "A reference does not match the key of its dimension in the number or types of its columns. Correct the reference or the key."),
  KEY_TOO_LARGE(
      WORK,
      "A row refers to a dimension by a value that does not fit the type of its key. Widen that type, or reject such rows with a check."),
  KILLED(WORK, "The run's process ended before the run did, so nothing was changed. Run again."),
  LOG_KEY(
      PROJECT,
      "A source that uses CDC (`log: true`) must have its table's primary key as its key. Correct the key, or use a cursor."),
  LOG_POSITION_LOST(
      WORK,
      "The database's change log no longer reaches back to the last load. Run with `--full` to read the whole table and go on from there."),
  MAIL_FAILED(
      WORK,
      "A mail did not reach all of its recipients. The message lists them, with the mail server's reason."),
  MDX_INVALID(
      PROJECT,
      "An MDX statement or formula is well formed but has no meaning, such as a set where a number belongs. Correct it at the place shown."),
  MDX_SYNTAX(
      PROJECT, "An MDX statement or formula cannot be parsed. Correct it at the place shown."),
  MDX_UNKNOWN_NAME(
      PROJECT,
      "MDX names a cube, member or property that does not exist, or that your role cannot see. Check the spelling."),
  MDX_UNSUPPORTED(
      PROJECT,
      "MDX uses a function or statement that Starloom does not have. Write it with those that are supported."),
  MISSING_COLUMN(
      WORK,
      "A file lacks a column that its source declares. Correct the file, or list the column under `renamed` if only its name changed."),
  MISSING_KEY(
      PROJECT, "A required setting is missing from the project's YAML. Add it at the place shown."),
  MISSING_PARAMETER(
      PROJECT,
      "A report needs a value for one of its parameters. Give one, or give the parameter a default."),
  MIXED_FORMATS(WORK, "A source's pattern matches files of different formats. Narrow the pattern."),
  MIXED_LOGIC(
      PROJECT,
      "A change cannot be applied to rows that are already stored, so old and new rows would follow different rules. Undo it, put the old input back, or accept the mix with `--allow`."),
  NEEDS_FULL_READ(
      PROJECT,
      "A new table or column must be backfilled, and the source may no longer hold its whole history. Put back what you have, and run with `--full`."),
  NEEDS_RESTART(
      PROJECT,
      "The warehouse's URL or the time zone changed while the server was running. Restart the server."),
  NEEDS_RUN(
      PROJECT,
      409,
      "The project has changes that the warehouse does not have yet. Run `starloom run` first."),
  NEEDS_TLS(
      PROJECT,
      "The server would take passwords over an unencrypted network. Give it `--tls-keystore`, or put a TLS proxy in front and use `--behind-proxy`."),
  NEWER_FORMAT(PROJECT, "A later version of Starloom wrote this warehouse. Upgrade Starloom."),
  NOTHING_FOUND(
      WORK,
      "`starloom init` found no file or table to draft a source from. Check the folder or the URL."),
  NOT_ALLOWED(
      PROJECT,
      "A query sent through the server reads something other than the warehouse's tables, such as a file. Query only those tables."),
  NOT_A_QUERY(PROJECT, "Only one read-only query can run here. Remove any other statement."),
  NOT_EDITABLE(
      PROJECT, "The web app cannot safely rewrite this report's YAML. Edit the file itself."),
  NOT_EMBEDDED(
      PROJECT,
      "Backup and restore work only on DuckDB warehouses. Use the database server's own tools."),
  NOT_FOUND(PROJECT, 404, "The server has nothing at this address. Check the path and the method."),
  NOT_JSON(
      PROJECT, 415, "A POST or PUT lacks the header `Content-Type: application/json`. Add it."),
  NOT_LOADED(
      WORK,
      409,
      "The warehouse, or a table that is needed, has not been loaded yet. Run `starloom run` first."),
  NOT_REBUILDABLE(
      PROJECT,
      "The table holds history that only earlier runs saw, so it cannot be computed again. Only facts, bridges and views can be rebuilt."),
  NOT_REPEATABLE(
      PROJECT,
      "The run took files that the log does not keep, so it cannot be repeated from the log. Give its command again."),
  NOT_RUNNING(WORK, "There is no such load to cancel. `starloom schedules` shows the queue."),
  NOT_SHARED(
      WORK,
      "This machine and the Spark cluster do not see the same files in a folder that they must share. Check the mount, its permissions and `cluster.shared_folder`."),
  NO_CATALOG(
      PROJECT,
      "Spark has no Iceberg catalog of this name. Correct the warehouse's URL, or configure the catalog on the server."),
  NO_CONNECTION(
      WORK,
      "The warehouse or another database cannot be reached. Check that it is up, and check the URL and the password."),
  NO_DRIVER(
      PROJECT,
      "No JDBC driver takes this URL. Correct the URL, or put the driver's jar in Starloom's `drivers` folder."),
  NO_FILE(
      WORK,
      "No file matches the source's pattern. Check the pattern, and that the file has arrived."),
  NO_FOLDER(
      WORK,
      "The folder that a source reads does not exist. Check the path, and that its disk is mounted."),
  NO_FONTS(
      WORK,
      "A PDF has text that needs the system's fonts. Install fontconfig, and fonts for that script."),
  NO_LOG(
      WORK,
      "The source database is not set up for CDC. Change the server setting that the message names."),
  NO_LOGIN(
      PROJECT, 401, "The request has no valid login. Log in, or send a user name and password."),
  NO_MAIL_SERVER(
      PROJECT,
      "The project sends mail but names no mail server. Add `mail` with a `host` and a `from`."),
  NO_PROJECT(
      PROJECT,
      "The folder holds no project, or does not exist. Name the project's folder with `-p`, and a deployed release's environment with `--env`."),
  NO_SERVER(
      PROJECT,
      "The command needs a server, and none runs this project. To stop a `starloom run`, end its process."),
  NO_SESSION(PROJECT, "The XMLA session has ended or never began. Connect again."),
  NO_SHARED_FOLDER(
      PROJECT,
      "Starloom knows no folder that both this machine and the Spark cluster can use. Set `cluster.shared_folder` and `cluster.shared_url`."),
  NO_RECORDS(
      WORK,
      "A JSON or XML file has nothing where the source expects its rows. Correct the source's `records`, or the file."),
  NO_SHEET(
      WORK,
      "The workbook has no sheet of this name. Correct the source's `sheet`, or the workbook."),
  NULL_KEY(
      WORK,
      "A fact row has NULL in its key. Fill it with `derive`, or leave the row out with `where`."),
  OLD_ICEBERG(
      WORK,
      "The Spark cluster's Iceberg is too old. Upgrade it to the version that the message names."),
  OTHER_WAREHOUSE(
      PROJECT,
      "The Iceberg catalog already holds another warehouse. Give each a catalog of its own."),
  OUTSIDE_PROJECT(
      PROJECT,
      "A release can hold only files in the project's folder, and `sql_file` names one outside it. Move the file in."),
  OUTSIDE_WRITE(
      WORK,
      "Something else wrote to a table of a Spark warehouse during the run, which changed nothing. Run again."),
  OUT_OF_MEMORY(
      WORK,
      "Java ran out of memory. Narrow the query, or give Java more, for example with `JAVA_OPTS=-Xmx2g`."),
  PARTLY_ERASED(
      WORK,
      "An erasure cannot reach values that were stored before a mask was edited, or copied from a column that was personal. Do as the message says."),
  PAST_LIMIT(
      WORK,
      "A source file exceeds a limit on what Starloom reads. The message names the limit; split or correct the file."),
  POOLED_CONNECTION(
      PROJECT,
      "A PostgreSQL warehouse is behind a transaction pooler. Connect to it directly, or through a pool in session mode."),
  PUBLISH_UNFINISHED(
      WORK,
      "A run on Spark is committed, but other tools may see only a part of it. Run again, or run `starloom maintain`."),
  REBUILD_INPUT_INCOMPLETE(
      WORK,
      "`starloom rebuild` would lose rows that the source no longer holds. Put them back in the source first."),
  RELEASED(
      PROJECT,
      "This server runs a release, whose reports cannot be edited. Change them where the project is developed, and release it again."),
  REMOTE_FAILED(
      WORK,
      "An S3 store, SFTP server, web server or API could not be reached, or refused a request. The message gives the reason."),
  RENAMED_RECORDS(
      WORK,
      "Part of a JSON or XML file has a list with the records' fields under another name. Add the name to `records`, or to `not_records`."),
  REORDERED_HEADER(
      WORK,
      "A file's header comes again with its columns renamed or in another order, as when files were joined. Split the file there."),
  REQUEST_TOO_LARGE(PROJECT, 413, "The request's body is over the server's limit. Send less."),
  ROLE_GONE(
      PROJECT,
      403,
      "Your login's role is no longer in the project. Ask an operator for another role."),
  ROWS_MISSING(
      WORK,
      "Rows that were loaded earlier are missing from the source. Put them back, or say what their absence means, as the message explains."),
  SECRET_IN_FILE(
      PROJECT,
      "A password or other secret is written out in a project that is being released. Write `${NAME}` or `${file:PATH}` in its place."),
  SERVER_GONE(
      WORK,
      "The server stopped during the command. A run is stored whole or not at all; `starloom log` tells which."),
  SHARED_SESSION(
      PROJECT,
      "The Spark Thrift server shares one session among its clients. Turn off the setting that the message names."),
  SHIFTED_POSITIONS(
      WORK,
      "A fixed-width file's columns seem to be beside their `positions`. Correct those, or set `trust_positions`."),
  SLOW_DOWN(PROJECT, 429, "There were too many attempts to log in. Wait, and try again."),
  SOURCE_FAILED(
      WORK,
      "A source database refused or broke off a read. The message gives the database's reason."),
  SQL_FAILED(
      WORK, "The database engine refused a statement. The message gives the engine's reason."),
  STOPPED(
      WORK,
      "The server stopped, and cancelled the run or command, which changed nothing. Start it again."),
  TIE(
      WORK,
      "A snapshot must choose one value from rows that have the same time, and their values differ. Use a finer time or key, or aggregate the input first."),
  TIMEOUT(
      WORK,
      "A query or load ran past its time limit and was stopped. Narrow it, or raise the limit."),
  TITLE_OR_DATA(
      WORK,
      "A row above a file's header fits the columns, so it may be a title or data. Set `title_rows` on the source."),
  TOO_DEEP(
      PROJECT,
      "Tables or MDX expressions are nested too deeply, or a formula refers to itself without end. Simplify them."),
  TOO_LARGE(
      PROJECT,
      "A query, result, export or project file is over a fixed limit, which the message names. Ask for less, or split it."),
  TOO_MANY_DELETES(
      WORK,
      "A read would delete an unusually large share of a source's rows. If the extract is whole, run again with `--allow-deletes`."),
  TOO_MANY_REJECTS(
      WORK,
      "A source has more rejected rows than `max_rejects` allows. List them with `starloom rejects`, then correct them or raise the limit."),
  TWO_LEDGERS(
      WORK,
      "Two first runs on Spark started at once, and each made a table to record its commits. Stop both, and drop the table that has recorded less."),
  UNDATED_FILE(
      WORK,
      "A file's name lacks the date that `date_in_name` or `changed_at_in_name` asks for. Rename the file, or correct the setting."),
  UNDELIVERABLE_VALUE(
      WORK,
      "A database that is delivered to cannot hold a value exactly. Correct the value, or leave its table out of the delivery."),
  UNKNOWN_COLUMN(
      PROJECT, "A setting or request names a column that does not exist. Check the spelling."),
  UNKNOWN_ENVIRONMENT(
      PROJECT, "The project has no environment of this name. Check `--env` and `STARLOOM_ENV`."),
  UNKNOWN_JOB(
      PROJECT,
      404,
      "The server does not remember this job. Its run, if it had one, is in the run log."),
  UNKNOWN_KEY(
      PROJECT,
      "The YAML has a setting that does not exist at this place. Check its spelling and indentation."),
  UNKNOWN_NAME(
      PROJECT,
      "A setting or request names a table, field, member or other thing that does not exist. Check the spelling."),
  UNKNOWN_RELEASE(
      PROJECT,
      "There is no such earlier release to roll back to. Name one that led to the current release."),
  UNKNOWN_REPORT(
      PROJECT, 404, "There is no report of this name that your role can see. Check the spelling."),
  UNKNOWN_RUN(PROJECT, 404, "There is no run with this number. `starloom log` lists the runs."),
  UNKNOWN_TABLE(
      PROJECT, 404, "There is no source, view or table of this name. Check the spelling."),
  UNREADABLE(
      PROJECT,
      "A file of the project, or one that the command names, cannot be read. Check its path and permissions."),
  UNREADABLE_FILE(
      WORK,
      "A source file cannot be opened, or is damaged. Check its permissions, or get it again."),
  UNTRUSTED_SERVER(
      WORK,
      "A server's certificate or SSH host key is not one that is trusted. Check it with the server's owner, then set `certificate` or `host_key`."),
  UNWRITABLE(WORK, "A file or folder cannot be written. Check its path and permissions."),
  VERSION_REUSED(
      PROJECT,
      "A release with this version but other files was deployed here before. Build this one with a new version."),
  WAREHOUSE_BUSY(WORK, "Another process holds the warehouse. Try again when it has finished."),
  WEBHOOK_FAILED(
      WORK, "An alert's webhook answered with an error. Check its URL and the service behind it."),
  WRONG_ENCODING(
      WORK,
      "A file has bytes that are not text in its source's encoding. Set `encoding` on the source, such as `windows-1252`."),
  WRONG_RELEASE(
      PROJECT,
      "The warehouse runs a different release than this folder has. Deploy that release here with `starloom release deploy`."),
  XMLA_INVALID(
      PROJECT,
      "The request is not XMLA that Starloom understands. The message names the part at fault.");

  private final Blame blame;
  private final int httpStatus;
  private final String explanation;

  ErrorCode(Blame blame, String explanation) {
    this(blame, blame == PROJECT ? 400 : 503, explanation);
  }

  ErrorCode(Blame blame, int httpStatus, String explanation) {
    this.blame = blame;
    this.httpStatus = httpStatus;
    this.explanation = explanation;
  }

  public Blame blame() {
    return blame;
  }

  public int httpStatus() {
    return httpStatus;
  }

  /** What happened and what to do, in Markdown. */
  public String explanation() {
    return explanation;
  }
}
