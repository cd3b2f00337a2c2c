dimensions:
  dim_calendar:
    from: calendar
    key: [cal_dt]
    type1: ["*"]

  dim_store:
    from: store
    key: [store_key]
    type2: ["*"]

  dim_product:
    from: product
    key: [prod_key]
    type2: ["*"]
