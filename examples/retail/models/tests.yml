# `starloom test` runs these without the stores' files.
tests:
  a_week_adds_up_sales_and_ends_with_its_last_stock:
    steps:
      - as_of: 2013-01-03
        given:
          calendar:
            - {cal_dt: 2013-01-01, yr_wk_num: 201301}
            - {cal_dt: 2013-01-02, yr_wk_num: 201301}
          sales:
            - {trans_id: 1, prod_key: 5, store_key: 9, trans_dt: 2013-01-01, sales_qty: 2, sales_amt: 30, sales_mgrn: 6}
            - {trans_id: 2, prod_key: 5, store_key: 9, trans_dt: 2013-01-02, sales_qty: 4, sales_amt: 70, sales_mgrn: 19}
          inventory:
            - {cal_dt: 2013-01-01, store_key: 9, prod_key: 5, inventory_on_hand_qty: 7}
            - {cal_dt: 2013-01-02, store_key: 9, prod_key: 5, inventory_on_hand_qty: 3}
    expect:
      fact_week: [{wk_sales_amt: 100, eop_stock_on_hand_qty: 3, low_stock_times: 1}]
    cells:
      - {measure: Margin Rate, value: 0.25}

  a_renamed_product_gets_a_new_version:
    steps:
      - given: {product: [{prod_key: 5, prod_name: Tea}]}
      - given: {product: [{prod_key: 5, prod_name: Green Tea}]}
    expect:
      dim_product: [{prod_name: Tea, is_current: false}, {prod_name: Green Tea, is_current: true}]
