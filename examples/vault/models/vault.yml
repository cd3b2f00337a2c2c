vault:
  hubs:
    h_customer: {key: [customer_id], from: [customers]}
    h_store: {key: [store_id], from: [stores], by: {stores: [store_no]}}

  links:
    l_customer_store:
      from: customers
      where: store_id is not null
      hubs:
        customer: {hub: h_customer, by: [customer_id]}
        store: {hub: h_store, by: [store_id]}

  satellites:
    s_customer: {parent: h_customer, from: customers, attributes: [name, city]}
    s_store: {parent: h_store, from: stores, attributes: [store_name]}
    # No attributes: it records when a customer belonged to a store.
    e_customer_store: {parent: l_customer_store, from: customers}

  views:
    customer_now: {of: h_customer}
    customer_then: {of: h_customer, kind: point_in_time}
    store_now: {of: h_store}
    customer_store_now: {of: l_customer_store}
