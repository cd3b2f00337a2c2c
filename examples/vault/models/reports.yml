reports:
  customer_base:
    title: Customer base
    description: Who belongs to each store now, and what has changed since the first load.
    sections:
      - title: Customers by store
        show: bar
        pivot: {rows: [Store.Store]}
      - title: Cities and stores
        pivot: {rows: [Customer.Place.City], columns: [Store.Store]}
      - title: Changes
        sql: |
          select valid_from as changed_at, customer_id as customer, name,
            case when is_deleted then 'Left' else 'Now in ' || city end as change
          from h_customer join s_customer using (customer_hk)
          where valid_from > (select min(valid_from) from s_customer)
          order by valid_from, customer_id
