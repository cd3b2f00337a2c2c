sources:
  prices: {file: "prices_*.csv", load: delta, key: [item], changed_at: since, columns: {item: text, since: date, price: int}}
  lines: {file: "lines_*.csv", load: delta, key: [no], columns: {no: int, item: text, day: date}}
  makers: {file: "makers_*.csv", load: delta, key: [item, maker], columns: {item: text, maker: text}}
views:
  items: {sql: "select item, price, since from prices"}
dimensions:
  dim_item: {from: items, key: [item], type2: [price]}
  dim_maker: {from: makers, key: [maker]}
bridges:
  made_by:
    from: makers
    group: item
    references: {item: {dimension: dim_item, by: [item]}, maker: {dimension: dim_maker, by: [maker]}}
facts:
  fact_line:
    from: lines
    key: [no]
    time: day
    lookups: {prices: {by: [item], take: [price]}}
    references: {item: {dimension: dim_item, by: [item]}}
    measures: [price]
  fact_month:
    kind: periodic
    from: lines
    derive: {month: "cast(date_trunc('month', day) as date)"}
    key: [item, month]
    time: day
    measures: {lines: count(*)}
    carry: {period: month, every: month}
