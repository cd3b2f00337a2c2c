sources:
  members: {file: members.csv, load: delta, key: [id], changed_at: since, columns: {id: int, town: text, plan: text, since: date}}
  plans: {file: plans.csv, key: [plan], columns: {plan: text, label: text}}
  visits: {file: "visits_*.csv", load: delta, key: [no], columns: {no: int, id: int, day: date, paid: "decimal(9,2)"}}
views:
  daily: {sql: "select day, count(*) as visits from visits group by day", refresh_by: {day: {visits: day}}}
dimensions:
  dim_date: {calendar: {}}
  dim_plan: {from: plans, key: [plan], type3: [label]}
  dim_member: {from: members, lookups: {plans: {by: [plan], take: [label]}}, derive: {place: upper(town)}, key: [id], type2: [place, label]}
facts:
  fact_visit:
    from: visits
    where: paid >= 0
    key: [no]
    time: day
    references: {member: {dimension: dim_member, by: [id]}, date: {dimension: dim_date, by: [day]}}
    measures: [paid]
  fact_member: {kind: periodic, from: fact_visit, key: [member_sk], time: day, measures: {paid: sum(paid)}}
vault:
  hubs: {h_member: {key: [id], from: [members]}, h_plan: {key: [plan], from: [plans]}}
  links: {l_member_plan: {from: members, hubs: {member: {hub: h_member, by: [id]}, plan: {hub: h_plan, by: [plan]}}}}
  satellites: {s_plan: {parent: h_plan, from: plans, attributes: [label]}}
cubes:
  Visits:
    measures: {Paid: {fact: fact_visit, sum: paid}}
    dimensions: {Member: {role: member, hierarchies: {Place: {Place: place}}}}
