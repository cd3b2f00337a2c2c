views:
  daily:
    sql_file: models/daily.sql
    refresh_by:
      cal_dt: {sales: trans_dt, inventory: cal_dt}

facts:
  fact_day:
    description: Sales and stock of one product in one store on one day.
    from: daily
    key: [cal_dt, store_key, prod_key]
    time: cal_dt
    references:
      calendar: {dimension: dim_calendar, by: [cal_dt]}
      store: {dimension: dim_store, by: [store_key]}
      product: {dimension: dim_product, by: [prod_key]}
    measures:
      [sales_qty, sales_price, sales_amt, discount, sales_cost, sales_mgrn, ship_cost,
       stock_on_hand_qty, stock_on_order_qty, waste_qty]
    attributes: [out_of_stock_flg, in_stock_flg, low_stock_flg, promotion_flg, next_delivery_dt]

  fact_week:
    description: The same for one fiscal week.
    kind: periodic
    from: fact_day
    lookups:
      calendar: {by: [cal_dt], take: [yr_wk_num]}
    key: [yr_wk_num, store_key, prod_key]
    time: cal_dt
    references:
      calendar: {dimension: dim_calendar, by: [cal_dt]} # The week's last day with a daily row.
      store: {dimension: dim_store, by: [store_key]}
      product: {dimension: dim_product, by: [prod_key]}
    measures:
      wk_sales_qty: sum(sales_qty)
      avg_sales_price: avg(sales_price)
      wk_sales_amt: sum(sales_amt)
      avg_discount: avg(discount)
      wk_sales_cost: sum(sales_cost)
      wk_sales_mgrn: sum(sales_mgrn)
      wk_ship_cost: sum(ship_cost)
      wk_waste_qty: sum(waste_qty)
      avg_stock_on_hand_qty: avg(stock_on_hand_qty)
      avg_stock_on_order_qty: avg(stock_on_order_qty)
      eop_stock_on_hand_qty: last(stock_on_hand_qty)
      eop_stock_on_order_qty: last(stock_on_order_qty)
      out_of_stock_times: count_if(out_of_stock_flg)
      in_stock_times: count_if(in_stock_flg)
      low_stock_times: count_if(low_stock_flg)
      promotion_times: count_if(promotion_flg)
