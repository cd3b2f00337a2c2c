# `starloom test` runs these without the shop's database.
x-rows:
  - &ann {customer_id: 1, name: Ann, city: Oslo, store_id: 1, modified_at: "2024-01-01 09:00"}
  - &bo {customer_id: 2, name: Bo, city: Bern, store_id: 1, modified_at: "2024-01-01 10:00"}

tests:
  a_customer_is_with_one_store_at_a_time:
    steps:
      - as_of: 2024-01-02
        given:
          stores: [{store_no: 1, store_name: North}, {store_no: 2, store_name: South}]
          customers: [*ann]
      - given: {customers: [{<<: *ann, store_id: 2, modified_at: "2024-01-02 15:00"}]}
    expect:
      l_customer_store: [{}, {}]
      fact_customer_store: [{customer.name: Ann, store.store_name: South}]

  only_a_full_load_finds_that_a_customer_is_gone:
    steps:
      - as_of: 2024-01-02
        given: {customers: [*ann, *bo]}
      - given: {customers: [*ann]}
        cells: [{measure: Customers, value: 2}]
      - full: true
        given: {customers: [*ann]}
    cells: [{measure: Customers, value: 1}]
