name: pool
warehouse: {url: "${WAREHOUSE}"}
sources:
  members:
    file: members.csv
    load: delta
    key: [id]
    changed_at: since
    personal: [card]
    columns: {id: int, card: text, town: text, plan: text, since: date}
  visits:
    file: "visits_*.csv"
    load: delta
    key: [no]
    deleted_when: void = 'y'
    max_rejects: 1
    stage: keep
    columns: {no: int, id: int, day: date, paid: "decimal(9,2)", void: text}
views:
  daily: {sql: "select day, count(*) as visits from visits group by day", refresh_by: {day: {visits: day}}}
dimensions:
  dim_member: {from: members, key: [id], type1: [card], type2: [town]}
facts:
  fact_visit:
    from: visits
    key: [no]
    time: day
    references: {member: {dimension: dim_member, by: [id]}}
    measures: [paid]
cubes:
  Visits:
    measures: {Paid: {fact: fact_visit, sum: paid}}
    dimensions: {Member: {role: member, hierarchies: {Town: {Town: town}}}}
    aggregates: {towns: [Member.Town.Town]}
