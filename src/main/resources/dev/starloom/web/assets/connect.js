// What to type into each tool that can read the tables and cubes.

/** @import {Visit} from "./types.js" */
import { awaited, useApi } from "./answers.js";
import { h, to } from "./dom.js";
import { card, empty, heading, table, tabs } from "./ui.js";

/** @typedef {{host: string, port: number, database: string, user: string, isEncrypted: boolean, sslMode: string}} Server */
/** @typedef {{label: string, steps: string, fields?: (server: Server) => [string, string | number][], code?: (server: Server) => string}} Tool */

/** @param {Server} server */
const urlOf = (server) => `${encodeURIComponent(server.user)}:PASSWORD@${server.host}:${server.port}/${server.database}?sslmode=${server.sslMode}`;

/** @param {boolean} isOn */
const onOrOff = (isOn) => (isOn ? "On" : "Off");

/** @type {Record<string, Tool>} */
const TOOLS = {
  "power-bi": {
    label: "Power BI",
    steps: "Choose Get data > PostgreSQL database. For a cube choose DirectQuery, so that Starloom computes each total.",
    fields: (s) => [["Server", `${s.host}:${s.port}`], ["Database", s.database], ["User name", s.user], ["Encrypt connections", onOrOff(s.isEncrypted)]],
  },
  tableau: {
    label: "Tableau",
    steps: "Choose Connect > To a Server > PostgreSQL. For a cube keep the connection live, so that Starloom computes each total.",
    fields: (s) => [["Server", s.host], ["Port", s.port], ["Database", s.database], ["Username", s.user], ["Require SSL", onOrOff(s.isEncrypted)]],
  },
  metabase: {
    label: "Metabase",
    steps: "Choose Admin settings > Databases > Add database > PostgreSQL.",
    fields: (s) => [["Host", s.host], ["Port", s.port], ["Database name", s.database], ["Username", s.user], ["Use a secure connection", onOrOff(s.isEncrypted)]],
  },
  superset: {
    label: "Superset",
    steps: "Choose Settings > Database Connections > + Database > PostgreSQL, and connect with this SQLAlchemy URI.",
    code: (s) => `postgresql://${urlOf(s)}`,
  },
  jdbc: {
    label: "DBeaver, JDBC",
    steps: "Use PostgreSQL's driver with this URL.",
    code: (s) => `jdbc:postgresql://${s.host}:${s.port}/${s.database}?user=${encodeURIComponent(s.user)}&sslmode=${s.sslMode}`,
  },
  odbc: {
    label: "ODBC",
    steps: "Install psqlODBC, and use this connection string.",
    code: (s) => `Driver={PostgreSQL Unicode};Server=${s.host};Port=${s.port};Database=${s.database};Uid=${s.user};Pwd=PASSWORD;SSLmode=${s.sslMode}`,
  },
  python: {
    label: "Python",
    steps: "Install pandas, SQLAlchemy and psycopg2.",
    code: (s) => `import pandas, sqlalchemy\n\nengine = sqlalchemy.create_engine("postgresql://${urlOf(s)}")\nprint(pandas.read_sql("select table_schema, table_name from information_schema.tables", engine))`,
  },
  psql: {
    label: "psql",
    steps: "It asks for your password. \\d lists the tables, and \\d cube.* describes the cubes.",
    code: (s) => `psql "host=${s.host} port=${s.port} dbname=${s.database} user=${s.user} sslmode=${s.sslMode}"`,
  },
};

/**
 * @param {Tool} tool
 * @param {Server} server
 */
function settings(tool, server) {
  return [
    h(".instructions", h("p", tool.steps), tool.code && h("pre", tool.code(server))),
    tool.fields && table(["Setting", "Value"], tool.fields(server).map(([name, value]) => [name, h("code", String(value))])),
  ];
}

/** @param {Visit} visit */
export function ConnectPage({ me, query }) {
  const asked = query.get("tool") ?? "";
  const chosen = Object.hasOwn(TOOLS, asked) ? asked : "power-bi";
  return awaited(useApi("connect"), (/** @type {{sql_port?: number, requires_tls: boolean}} */ { sql_port: port, requires_tls: requiresTls }) => {
    const isEncrypted = requiresTls || location.protocol === "https:";
    // The server takes any name, so this one need only be easy to type.
    const database = me.project.replace(/[^A-Za-z0-9_]+/g, "_");
    return [
      heading("Connect", `Use your user name and password from here. ${me.is_limited ? "Your role sees its cubes, in schema cube." : "The tables are in schema public, and the cubes in schema cube."}`),
      port == null
        ? card(null, empty("This server has no SQL port", "Start it with --sql-port 5433, and any tool with a PostgreSQL driver can connect."))
        : [
          tabs(Object.entries(TOOLS).map(([name, tool]) => [tool.label, `${to("connect")}?tool=${name}`, name === chosen])),
          card(TOOLS[chosen].label, settings(TOOLS[chosen], { host: location.hostname, port, database, user: me.user, isEncrypted, sslMode: isEncrypted ? "require" : "disable" })),
        ],
      card("Excel", h(".instructions", h("p", "Choose Data > Get Data > From Database > From Analysis Services, and give this server."), h("pre", `${location.origin}/xmla`))),
    ];
  });
}
