"""Reads the bakery through Python's clients, whose port and password are the arguments."""

import datetime
import sys
from decimal import Decimal

import pandas
import psycopg
import pyodbc
import sqlalchemy

PORT, PASSWORD = sys.argv[1:3]
BY_REGION = "select region, sum(amount) as amount from cube.bakery group by 1 order by 1"
FIRST = (1, 7, 9000000000, Decimal("2.01"), 2.5, "a_b", True, datetime.date(2024, 1, 31), datetime.datetime(2024, 3, 31, 1, 30))


def same(got: object, wanted: object) -> None:
    assert got == wanted, f"{got!r} is not {wanted!r}"


def with_psycopg() -> None:
    with psycopg.connect(host="127.0.0.1", port=PORT, user="viewer", password=PASSWORD, dbname="bakery") as connection:
        for binary, mark in ((False, "%t"), (True, "%b")):
            cursor = connection.cursor(binary=binary)
            matches = " and ".join(f"{name} = {mark}" for name in "id n big price ratio word flag day moment".split())
            same(cursor.execute(f"select * from sample where {matches}", FIRST, prepare=True).fetchall(), [FIRST])
            ids = cursor.execute(f"select array_agg(id order by id) from sample where id = any({mark})", [[1, 3]])
            same(ids.fetchone(), ([1, 3],))
        with connection.cursor("named") as cursor:
            cursor.execute("select id from sample where id > %s order by id", [1])
            same(cursor.fetchmany(2), [(2,), (3,)])
            same(connection.execute(BY_REGION).fetchall(), [("North", 516), ("South", 160)])
            same(cursor.fetchall(), [(4,)])
        same(connection.execute("select sum(amount) from cube.bakery where region = %s", ["South"]).fetchone(), (160,))


def with_sqlalchemy() -> None:
    engine = sqlalchemy.create_engine(f"postgresql://viewer:{PASSWORD}@127.0.0.1:{PORT}/bakery")
    catalog = sqlalchemy.inspect(engine)
    same(catalog.get_table_names(schema="cube"), ["bakery"])
    same(catalog.get_table_comment("dim_shop"), {"text": "Where we sell"})
    model = sqlalchemy.MetaData()
    model.reflect(engine, only=["fact_sale", "sample"])
    sales, shops = model.tables["fact_sale"], model.tables["dim_shop"]
    same([column.name for column in shops.primary_key], ["shop_sk"])
    same(str(model.tables["sample"].c.price.type), "NUMERIC(12, 2)")
    joined = sqlalchemy.select(sqlalchemy.func.sum(sales.c.amount)).select_from(sales.join(shops)).where(shops.c.region == "North")
    with engine.connect() as connection:
        same(connection.scalar(joined), 516)
    same(pandas.read_sql_table("fact_sale", engine).amount.sum(), 676)
    same(pandas.read_sql(BY_REGION, engine).amount.tolist(), [516, 160])


def with_odbc(options: str) -> None:
    connection = pyodbc.connect(f"Driver=PostgreSQL Unicode;Server=127.0.0.1;Port={PORT};Database=bakery;Uid=viewer;Pwd={PASSWORD};BoolsAsChar=0;{options}")
    cursor = connection.cursor()
    same([row.table_name for row in cursor.tables(schema="cube")], ["bakery"])
    same([(row.column_name, row.type_name) for row in cursor.columns("sample")][3], ("price", "numeric"))
    same([row.column_name for row in cursor.primaryKeys("dim_shop")], ["shop_sk"])
    same(sorted(row.pktable_name for row in cursor.foreignKeys(foreignTable="fact_sale")), ["dim_date", "dim_good", "dim_shop"])
    same([row.index_name for row in cursor.statistics("dim_shop")], ["dim_shop_pkey"])
    same(tuple(cursor.execute("select * from sample where n = ? and day = ?", 7, FIRST[7]).fetchone()), FIRST)
    try:
        cursor.execute("select 1 / (n - 7) from sample").fetchall()
        raise AssertionError("A division by zero gave rows.")
    except pyodbc.DataError:
        same(len(cursor.execute("select id from fact_sale").fetchall()), 9)
    same([tuple(row) for row in cursor.execute(BY_REGION)], [("North", 516), ("South", 160)])
    connection.close()


with_psycopg()
with_sqlalchemy()
with_odbc("")
with_odbc("UseDeclareFetch=1;Fetch=2")
print("All clients agree.")
