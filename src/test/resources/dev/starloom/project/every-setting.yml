connections:
  c: {url: "jdbc:sqlite:a.db"}
  d: {url: "jdbc:sqlite:b.db"}
sources:
  s: {file: in/*.csv, load: delta, key: [id], max_rejects: 1, delimiter: ",", percent: whole, title_rows: 0, encoding: utf-8, date_format: yyyy-MM-dd, date_in_name: yyyy-MM-dd, columns: {id: int, n: int, m: int, day: date}}
  dated: {file: in/*.csv, load: delta, key: [id], changed_at: day, columns: {id: int, m: int, day: date, sent: date}}
  named: {file: in/*.csv, load: delta, key: [id], changed_at_in_name: yyyy-MM-dd, columns: {id: int}}
  doc: {file: none/*.json, load: delta, records: rows, paths: {id: a.id}, columns: {id: int}}
  cut: {file: none/*.dat, load: delta, format: fixed, positions: {id: 1-4}, columns: {id: int}}
  web: {api: {url: "${API}/a", watermark: since, paging: {by: cursor, parameter: after, next: at}}, key: [id], cursor: id, stage: keep, columns: {id: int}}
  book: {file: none/*.xlsx, load: delta, columns: {id: int}}
  other: {columns: {m: int, id: int}, key: [id], file: plain.csv}
  masked: {file: plain.csv, stage: keep, key: [id], columns: {id: int, n: text}, mask: {n: redact}}
  bare: {file: none/*.csv, load: delta, columns: {id: int}}
  p: {file: plain.csv, load: full, key: [id], columns: {id: int, n: int, m: int, day: date}}
  q: {file: ./plain.csv, cursor: id, key: [id], columns: {id: int, n: int}}
  t: {connection: c, table: t, stage: keep, key: [id], cursor: seen, max_rejects: 1, checks: {some: n > 0}, types: {n: int}}
  u: {connection: c, query: select * from u, key: [id], cursor: seen, columns: {id: int, seen: timestamp}}
views:
  v: {sql: "select id, day from p", refresh_by: {id: {p: id}}}
  w: {sql_file: a.sql}
  x: {sql: "select id, m, day, sent from dated", changed_at: run}
dimensions:
  dim_date: {calendar: {first_year: 2023, last_year: 2025, fiscal_start_month: 4}}
  dim_flag: {junk: {flag: int}}
  dim_a: {from: p, key: [id], type2: [n]}
  dim_b: {key: [id], from: p, derive: {twice: n * 2}, where: id > 0, type1: [twice]}
  dim_c: {from: dated, key: [id], type0: [sent]}
  dim_d: {from: {dated: {}, other: {}}, key: [id], type1: [m]}
facts:
  f: {from: s, key: [id], time: day, style: rolling, window: {keep: 2, period: month, drop: true}, measures: [n]}
  g: {from: p, key: [id], style: append, time: day, lookups: {look: {from: dim_a, by: [id], take: [n], prefix: a_}}, derive: {z: a_n + 1}, where: m > 0, references: {a: {dimension: dim_a, by: [m]}}, measures: [z], attributes: [m]}
  h: {kind: periodic, from: p, key: [day, id], time: day, measures: {total: sum(n)}, carry: {period: day, every: day}}
  i: {kind: accumulating, from: p, key: [id], time: day, milestones: {one: {when: n = 1, measures: {k: max(m)}}, two: {when: n = 2}, three: {when: n = 3}}, lags: {wait: {from: one, to: two, unit: days}}}
bridges:
  b: {from: p, derive: {share: n + 1}, where: n > 0, references: {one: {dimension: dim_a, by: [id]}, other: {dimension: dim_b, by: [m]}}, group: one, weight: share}
vault:
  hubs:
    h_a: {key: [id], from: [p], by: {p: [id]}}
    h_b: {key: [m], from: [p]}
    h_c: {key: [n], from: [p, q]}
  links:
    l_ab: {from: p, derive: {other: m + 0}, where: id < 9, hubs: {a: {hub: h_a, by: [id]}, b: {hub: h_b, by: [other]}}}
  satellites:
    s_a: {parent: h_a, from: p, derive: {half: n - 1}, where: id < 8, attributes: [half]}
    s_b: {parent: h_a, from: p, by: [id], attributes: [m]}
    s_c: {parent: h_c, from: p, by: [n], attributes: [day]}
    s_d: {parent: h_a, from: dated, attributes: [sent]}
  views:
    now: {of: h_a, kind: current, satellites: [s_a]}
