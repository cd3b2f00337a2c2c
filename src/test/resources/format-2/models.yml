sources:
  plans: {connection: desk, table: plans, key: [plan], load: full, cursor: edited, lookback: 0s}
views:
  residents: {sql: "select id, upper(town) as town, plan, since from members", changed_at: since}
dimensions:
  dim_date: {calendar: {}}
  dim_plan: {description: What a member pays for, from: plans, key: [plan], type3: [label]}
  dim_resident:
    from: residents
    lookups: {plans: {by: [plan], take: [label]}}
    key: [id]
    type2: [town, label]
facts:
  fact_month: {kind: periodic, from: fact_visit, key: [member_sk], time: day, measures: {paid: sum(paid)}}
vault:
  hubs: {h_member: {key: [id], from: [members]}, h_plan: {key: [plan], from: [plans]}}
  links: {l_member_plan: {from: members, hubs: {member: {hub: h_member, by: [id]}, plan: {hub: h_plan, by: [plan]}}}}
  satellites: {s_member: {parent: h_member, from: members, attributes: [card, town]}}
