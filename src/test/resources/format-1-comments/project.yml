sources:
  clients:
    file: clients.csv
    key: [id]
    deleted_when: "state = 'gone'  /* the town is kept */"
    columns: {id: int, town: text, state: text}
  orders: {file: orders.csv, key: [no], columns: {no: int, id: int, day: date, paid: int, note: text}}
  refunds: {file: "refunds_*.csv", load: delta, key: [no], columns: {no: int, paid: int}}
views:
  large: {sql: "select no, paid from orders -- only these:\nwhere paid > 10; -- that's all"}
  towns: {sql: "SELECT id, UPPER(town) AS town /* not the state */ FROM clients /* edited */"}
dimensions:
  dim_town: {from: towns, key: [id], derive: {label: "town || '  ' /* it's padded */"}, type2: [town, label]}
  dim_client:
    from: clients
    key: [id]
    lookups: {dim_town: {by: [id], take: [town], prefix: loud_}}
    derive:
      place: "LOWER(town) -- not the state"
      home: "town /* as it is */"
      member: "id + 0 /* a number */"
    type2: [place, home, loud_town]
  dim_moved: {from: clients, key: [id], derive: {place: "lower(town) -- as above"}, type3: [place]}
facts:
  fact_order:
    from: orders
    derive: {client: "id /* the buyer */", gross: "paid -- with the fee\n+ 1"}
    where: "note <> 'day' /* any paid amount */"
    key: [no]
    time: day
    references: {client: {dimension: dim_client, by: [client]}}
    measures: [gross]
  fact_refund: {from: refunds, key: [no], derive: {owed: "-paid -- it's a debt"}, where: "paid > 0 -- real ones", measures: [owed]}
  fact_day:
    kind: periodic
    from: orders
    key: [day]
    measures: {paid: "SUM(paid /* all of it */)", dashed: "count_if(note = '--')"}
  fact_life:
    kind: accumulating
    from: orders
    key: [id]
    time: day
    milestones:
      noted: {when: "note = '--' /* a dash */", measures: {paid: "max(paid -- the most\n + 0)"}}
vault:
  hubs: {h_client: {key: [id], from: [clients]}, h_order: {key: [no], from: [orders]}}
  links:
    l_sale: {from: orders, where: "paid > 0 /* sale_hk */", hubs: {client: {hub: h_client, by: [id]}, order: {hub: h_order, by: [no]}}}
  satellites:
    s_client: {parent: h_client, from: clients, where: "id > 0 /* see client_hk */", derive: {size: "length(town) /* letters */"}, attributes: [size]}
  views: {client_now: {of: h_client}}
