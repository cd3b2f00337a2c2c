# Queries of the kinds that BI tools and their drivers are known to send. After => comes one row of the answer.

# Npgsql, and so Power BI, loads the types when it connects.
SELECT version() => PostgreSQL 15.0 on Starloom, 64-bit
SELECT ns.nspname, t.oid, t.typname, t.typtype, t.typnotnull, t.elemtypoid FROM (
  SELECT typ.oid, typ.typnamespace, typ.typname, typ.typtype, typ.typrelid, typ.typnotnull, typ.relkind,
  elemtyp.oid AS elemtypoid, elemtyp.typname AS elemtypname, elemcls.relkind AS elemrelkind,
  CASE WHEN elemproc.proname='array_recv' THEN 'a' ELSE elemtyp.typtype END AS elemtyptype
  FROM (SELECT typ.oid, typnamespace, typname, typrelid, typnotnull, relkind, typelem AS elemoid,
  CASE WHEN proc.proname='array_recv' THEN 'a' ELSE typ.typtype END AS typtype,
  CASE WHEN proc.proname='array_recv' THEN typ.typelem WHEN typ.typtype='r' THEN rngsubtype
  WHEN typ.typtype='m' THEN (SELECT rngtypid FROM pg_range WHERE rngmultitypid = typ.oid) WHEN typ.typtype='d' THEN typ.typbasetype END AS elemtypoid
  FROM pg_type AS typ LEFT JOIN pg_class AS cls ON (cls.oid = typ.typrelid) LEFT JOIN pg_proc AS proc ON proc.oid = typ.typreceive
  LEFT JOIN pg_range ON (pg_range.rngtypid = typ.oid)) AS typ
  LEFT JOIN pg_type AS elemtyp ON elemtyp.oid = elemtypoid LEFT JOIN pg_class AS elemcls ON (elemcls.oid = elemtyp.typrelid)
  LEFT JOIN pg_proc AS elemproc ON elemproc.oid = elemtyp.typreceive) AS t JOIN pg_namespace AS ns ON (ns.oid = typnamespace)
  WHERE typtype IN ('b', 'r', 'm', 'e', 'd') OR (typtype = 'c' AND relkind='c') OR (typtype = 'p' AND typname IN ('record', 'void', 'unknown')) OR
  (typtype = 'a' AND (elemtyptype IN ('b', 'r', 'm', 'e', 'd') OR (elemtyptype = 'p' AND elemtypname IN ('record', 'void')) OR (elemtyptype = 'c' AND elemrelkind='c')))
  ORDER BY CASE WHEN typtype IN ('b', 'e', 'p') THEN 0 WHEN typtype = 'r' THEN 1 WHEN typtype = 'a' THEN 5 END => pg_catalog|1007|_int4|a|f|23
SELECT ns.nspname, a.typname, a.oid, a.typrelid, a.typbasetype, CASE WHEN pg_proc.proname='array_recv' THEN 'a' ELSE a.typtype END AS type,
  CASE WHEN pg_proc.proname='array_recv' THEN a.typelem WHEN a.typtype='r' THEN rngsubtype ELSE 0 END AS elemoid,
  CASE WHEN pg_proc.proname IN ('array_recv','oidvectorrecv') THEN 3 WHEN a.typtype='r' THEN 2 WHEN a.typtype='d' THEN 1 ELSE 0 END AS ord
  FROM pg_type AS a JOIN pg_namespace AS ns ON (ns.oid = a.typnamespace) JOIN pg_proc ON pg_proc.oid = a.typreceive
  LEFT OUTER JOIN pg_class AS cls ON (cls.oid = a.typrelid) LEFT OUTER JOIN pg_type AS b ON (b.oid = a.typelem)
  LEFT OUTER JOIN pg_class AS elemcls ON (elemcls.oid = b.typrelid) LEFT OUTER JOIN pg_range ON (pg_range.rngtypid = a.oid)
  WHERE a.typtype IN ('b', 'r', 'e', 'd') OR (a.typtype = 'c' AND cls.relkind='c') OR (a.typtype = 'p' AND a.typname IN ('record', 'void'))
  ORDER BY ord => pg_catalog|numeric|1700|0|0|b|0|0
SELECT typ.oid, att.attname, att.atttypid FROM pg_type AS typ JOIN pg_namespace AS ns ON (ns.oid = typ.typnamespace)
  JOIN pg_class AS cls ON (cls.oid = typ.typrelid) JOIN pg_attribute AS att ON (att.attrelid = typ.typrelid)
  WHERE (typ.typtype = 'c' AND cls.relkind='c') AND attnum > 0 AND NOT attisdropped ORDER BY typ.oid, att.attnum =>
SELECT pg_type.oid, enumlabel FROM pg_enum JOIN pg_type ON pg_type.oid=enumtypid ORDER BY oid, enumsortorder =>
SET SESSION AUTHORIZATION DEFAULT; RESET ALL; CLOSE ALL; UNLISTEN *; SELECT pg_advisory_unlock_all(); DISCARD SEQUENCES; DISCARD TEMP; DISCARD ALL; select 1 => 1

# Power BI
select character_set_name from INFORMATION_SCHEMA.character_sets => UTF8
select TABLE_SCHEMA, TABLE_NAME, TABLE_TYPE from INFORMATION_SCHEMA.tables where TABLE_SCHEMA not in ('information_schema', 'pg_catalog')
  order by TABLE_SCHEMA, TABLE_NAME => cube|bakery|BASE TABLE
select COLUMN_NAME, ORDINAL_POSITION, IS_NULLABLE, case when (data_type like '%unsigned%') then DATA_TYPE || ' unsigned' else DATA_TYPE end as DATA_TYPE
  from INFORMATION_SCHEMA.columns where TABLE_SCHEMA = 'public' and TABLE_NAME = 'sample' order by TABLE_SCHEMA, TABLE_NAME, ORDINAL_POSITION => price|4|YES|numeric
select pkcol.COLUMN_NAME as PK_COLUMN_NAME, fkcol.TABLE_SCHEMA AS FK_TABLE_SCHEMA, fkcol.TABLE_NAME AS FK_TABLE_NAME, fkcol.COLUMN_NAME as FK_COLUMN_NAME,
  fkcol.ORDINAL_POSITION as ORDINAL, fkcon.CONSTRAINT_SCHEMA || '_' || fkcol.TABLE_NAME || '_' || fkcon.CONSTRAINT_NAME as FK_NAME
  from (select distinct constraint_catalog, constraint_schema, unique_constraint_schema, constraint_name, unique_constraint_name from INFORMATION_SCHEMA.REFERENTIAL_CONSTRAINTS) fkcon
  inner join INFORMATION_SCHEMA.KEY_COLUMN_USAGE fkcol on fkcon.CONSTRAINT_SCHEMA = fkcol.CONSTRAINT_SCHEMA and fkcon.CONSTRAINT_NAME = fkcol.CONSTRAINT_NAME
  inner join INFORMATION_SCHEMA.KEY_COLUMN_USAGE pkcol on fkcon.UNIQUE_CONSTRAINT_SCHEMA = pkcol.CONSTRAINT_SCHEMA and fkcon.UNIQUE_CONSTRAINT_NAME = pkcol.CONSTRAINT_NAME
  where pkcol.TABLE_SCHEMA = 'public' and pkcol.TABLE_NAME = 'dim_shop' and pkcol.ORDINAL_POSITION = fkcol.ORDINAL_POSITION
  order by FK_NAME, fkcol.ORDINAL_POSITION => shop_sk|public|fact_sale|shop_sk|1|public_fact_sale_fact_sale_shop_sk_fkey
select ii.COLUMN_NAME, ii.ORDINAL_POSITION, case when i.CONSTRAINT_TYPE = 'PRIMARY KEY' then 'Y' else 'N' end as PRIMARY_KEY
  from INFORMATION_SCHEMA.table_constraints i inner join INFORMATION_SCHEMA.key_column_usage ii on i.CONSTRAINT_SCHEMA = ii.CONSTRAINT_SCHEMA
  and i.CONSTRAINT_NAME = ii.CONSTRAINT_NAME and i.TABLE_SCHEMA = ii.TABLE_SCHEMA and i.TABLE_NAME = ii.TABLE_NAME
  where i.TABLE_SCHEMA = 'public' and i.TABLE_NAME = 'dim_shop' and i.CONSTRAINT_TYPE in ('PRIMARY KEY', 'UNIQUE')
  order by i.CONSTRAINT_SCHEMA || '_' || i.CONSTRAINT_NAME, ii.TABLE_SCHEMA, ii.TABLE_NAME, ii.ORDINAL_POSITION => shop_sk|1|Y
select "_"."flag", "_"."a0" from (select "rows"."flag" as "flag", sum(cast("rows"."n" as decimal)) as "a0" from (select "$Table"."flag", "$Table"."n"
  from "public"."sample" "$Table" where "$Table"."day" >= timestamp '2023-01-01 00:00:00') "rows" group by "flag") "_" where not "_"."a0" is null limit 1000001 => t|9
select "_"."region", "_"."a0" from (select "rows"."region" as "region", sum("rows"."amount") as "a0" from (select "region", "amount"
  from "cube"."bakery" "$Table") "rows" group by "region") "_" where not "_"."a0" is null limit 1000001 => South|160

# Metabase
SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL READ UNCOMMITTED; SET SESSION TIMEZONE TO 'Asia/Tokyo'; SET ROLE NONE; show timezone => Asia/Tokyo
SELECT nspname, typname FROM pg_type t JOIN pg_namespace n ON n.oid = t.typnamespace WHERE t.oid IN (SELECT DISTINCT enumtypid FROM pg_enum e) =>
SELECT "n"."nspname" AS "schema", "c"."relname" AS "name", CASE "c"."relkind" WHEN 'r' THEN 'TABLE' WHEN 'v' THEN 'VIEW' ELSE NULL END AS "type",
  "d"."description" AS "description", NULLIF("stat"."n_live_tup", 0) AS "estimated_row_count" FROM "pg_catalog"."pg_class" AS "c"
  INNER JOIN "pg_catalog"."pg_namespace" AS "n" ON "c"."relnamespace" = "n"."oid" LEFT JOIN "pg_catalog"."pg_description" AS "d"
  ON ("c"."oid" = "d"."objoid") AND ("d"."objsubid" = 0) AND ("d"."classoid" = 'pg_class'::regclass)
  LEFT JOIN "pg_stat_user_tables" AS "stat" ON ("n"."nspname" = "stat"."schemaname") AND ("c"."relname" = "stat"."relname")
  WHERE ("n"."nspname" !~ '^pg_') AND c.relkind in ('r', 'p', 'v', 'f', 'm') ORDER BY "type" ASC, "schema" ASC, "name" ASC => public|dim_shop|TABLE|Where we sell|null
with table_privileges as (select NULL as role, t.schemaname as schema, t.objectname as table,
  pg_catalog.has_any_column_privilege(current_user, '"' || replace(t.schemaname, '"', '""') || '"' || '.' || '"' || replace(t.objectname, '"', '""') || '"', 'update') as update,
  pg_catalog.has_any_column_privilege(current_user, '"' || t.schemaname || '"."' || t.objectname || '"', 'select') as select
  from (select schemaname, tablename as objectname from pg_catalog.pg_tables union select schemaname, viewname as objectname from pg_catalog.pg_views
  union select schemaname, matviewname as objectname from pg_catalog.pg_matviews) t
  where t.schemaname !~ '^pg_' and pg_catalog.has_schema_privilege(current_user, t.schemaname, 'usage')) select t.* from table_privileges t => null|public|fact_sale|f|t
SELECT "c"."column_name" AS "name", CASE WHEN "c"."udt_schema" IN ('public', 'pg_catalog') THEN FORMAT('%s', "c"."udt_name") ELSE FORMAT('"%s"."%s"', "c"."udt_schema", "c"."udt_name") END,
  "c"."table_name" AS "table-name", "pk"."column_name" IS NOT NULL AS "pk?",
  COL_DESCRIPTION(CAST(CAST(FORMAT('%I.%I', CAST("c"."table_schema" AS TEXT), CAST("c"."table_name" AS TEXT)) AS REGCLASS) AS OID), "c"."ordinal_position"),
  (("column_default" IS NOT NULL) AND ("column_default" LIKE '%nextval(%')) OR ("is_identity" <> 'NO')
  FROM "information_schema"."columns" AS "c" LEFT JOIN (SELECT "tc"."table_schema", "tc"."table_name", "kc"."column_name" FROM "information_schema"."table_constraints" AS "tc"
  INNER JOIN "information_schema"."key_column_usage" AS "kc" ON ("tc"."constraint_name" = "kc"."constraint_name") WHERE "tc"."constraint_type" = 'PRIMARY KEY') AS "pk"
  ON ("c"."table_name" = "pk"."table_name") AND ("c"."column_name" = "pk"."column_name") WHERE c.table_schema !~ '^information_schema|catalog_history|pg_'
  UNION ALL SELECT "pa"."attname", FORMAT('%s', "pa"."attname"), "pc"."relname", FALSE, NULL, FALSE FROM "pg_catalog"."pg_class" AS "pc"
  INNER JOIN "pg_catalog"."pg_attribute" AS "pa" ON "pa"."attrelid" = "pc"."oid" WHERE "pc"."relkind" = 'm' ORDER BY "table-name" ASC => shop_sk|int8|fact_sale|f|Where we sell|f
SELECT "fk_table"."relname", "fk_column"."attname", "pk_table"."relname", "pk_column"."attname" FROM "pg_constraint" AS "c"
  INNER JOIN "pg_class" AS "fk_table" ON "c"."conrelid" = "fk_table"."oid" INNER JOIN "pg_attribute" AS "fk_column" ON "c"."conrelid" = "fk_column"."attrelid"
  INNER JOIN "pg_class" AS "pk_table" ON "c"."confrelid" = "pk_table"."oid" INNER JOIN "pg_attribute" AS "pk_column" ON "c"."confrelid" = "pk_column"."attrelid"
  WHERE ("c"."contype" = 'f'::char) AND ("fk_column"."attnum" = ANY(c.conkey)) AND ("pk_column"."attnum" = ANY(c.confkey)) => fact_sale|good_sk|dim_good|good_sk
/* Metabase */ SELECT CAST(DATE_TRUNC('week', CAST(("public"."sample"."day" + INTERVAL '1 day') AS timestamp)) AS date) + INTERVAL '-1 day' AS "day",
  CAST(SUM("public"."sample"."n") AS DOUBLE PRECISION) / NULLIF(CAST(COUNT(*) AS DOUBLE PRECISION), 0.0) FROM "public"."sample"
  WHERE "public"."sample"."day" < DATE_TRUNC('month', (NOW() + INTERVAL '-1 month')) AND LOWER("public"."sample"."word") LIKE '%b%'
  GROUP BY CAST(DATE_TRUNC('week', CAST(("public"."sample"."day" + INTERVAL '1 day') AS timestamp)) AS date) + INTERVAL '-1 day' => 2024-01-28 00:00:00|7
SELECT "cube"."bakery"."region" AS "region", SUM("cube"."bakery"."amount") AS "sum" FROM "cube"."bakery"
  GROUP BY "cube"."bakery"."region" ORDER BY "cube"."bakery"."region" ASC => North|516

# Tableau
select relname, nspname, relkind from pg_catalog.pg_class c, pg_catalog.pg_namespace n where relkind in ('r', 'v', 'm', 'f')
  and nspname not in ('pg_catalog', 'information_schema', 'pg_toast', 'pg_temp_1') and n.oid = relnamespace order by nspname, relname => fact_sale|public|r
SELECT ta.attname, ia.attnum, ic.relname FROM pg_catalog.pg_attribute ta, pg_catalog.pg_attribute ia, pg_catalog.pg_class tc, pg_catalog.pg_index i, pg_catalog.pg_class ic
  WHERE tc.relname = 'dim_shop' AND tc.oid = i.indrelid AND i.indisprimary = 't' AND ia.attrelid = i.indexrelid AND ta.attrelid = i.indrelid
  AND ta.attnum = i.indkey [ia.attnum-1] AND (NOT ta.attisdropped) AND ic.oid = i.indexrelid ORDER BY ia.attnum => shop_sk|1|dim_shop_pkey
BEGIN; declare "SQL_CUR1" cursor with hold for SELECT CAST(TRUNC(EXTRACT(YEAR FROM "s"."day")) AS INTEGER) AS "yr:day:ok", SUM(1) AS "cnt",
  (CASE WHEN COUNT("s"."n") = 0 THEN NULL ELSE CAST(SUM("s"."n") AS DOUBLE PRECISION) / COUNT("s"."n") END) FROM "public"."sample" "s"
  GROUP BY 1 HAVING (COUNT(1) > 0); fetch 2048 in "SQL_CUR1"; close "SQL_CUR1"; COMMIT => 2024|2|0
SELECT "t0"."n" FROM (SELECT 1 AS "COL") "CHECKTOP" CROSS JOIN (SELECT "n" FROM "sample" WHERE (STRPOS(CAST(LOWER(CAST("word" AS TEXT)) AS TEXT), CAST('world' AS TEXT)) > 0)
  AND DATE_TRUNC('DAY', CAST("moment" AS TIMESTAMP)) >= (TIMESTAMP '2024-01-01 00:00:00.000')) "t0" LIMIT 1 => -7
SELECT CAST("bakery"."region" AS TEXT) AS "region", SUM("bakery"."amount") AS "sum:amount:ok" FROM "cube"."bakery" "bakery" GROUP BY 1 => South|160

# DBeaver
SELECT current_schema(), session_user, (SELECT db.datname FROM pg_catalog.pg_database db WHERE datallowconn) => public|viewer|bakery
SELECT c.relname, d.description, pg_catalog.pg_get_expr(c.relpartbound, c.oid), pg_catalog.pg_get_partkeydef(c.oid) FROM pg_catalog.pg_class c
  LEFT OUTER JOIN pg_catalog.pg_description d ON d.objoid=c.oid AND d.objsubid=0 AND d.classoid='pg_class'::regclass
  WHERE c.relnamespace=2200 AND c.relkind not in ('i','I','c') => dim_shop|Where we sell|null|null
