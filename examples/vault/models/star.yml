dimensions:
  dim_customer: {from: customer_now, key: [customer_hk], type1: [customer_id, name], type2: [city]}
  dim_store: {from: store_now, key: [store_hk], type1: [store_id, store_name]}

facts:
  fact_customer_store:
    from: customer_store_now
    key: [customer_store_hk]
    references:
      customer: {dimension: dim_customer, by: [customer_hk]}
      store: {dimension: dim_store, by: [store_hk]}

cubes:
  Customers:
    measures:
      Customers: {fact: fact_customer_store, count: "*"}
    dimensions:
      Customer: {role: customer, hierarchies: {Place: {City: city, Customer: name}}}
      Store: {role: store, hierarchies: {Store: {Store: store_name}}}
