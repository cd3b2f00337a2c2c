cubes:
  Retail:
    description: Sales and stock by fiscal period, store and product.
    measures:
      Sales: {fact: fact_day, sum: sales_amt}
      Units: {fact: fact_day, sum: sales_qty, format: "#,##0"}
      Margin: {fact: fact_day, sum: sales_mgrn}
      Margin Rate:
        formula: Divide([Measures].[Margin], [Measures].[Sales])
        format: 0.0%
      Waste: {fact: fact_day, sum: waste_qty, format: "#,##0"}
      Stock On Hand:
        description: Each product's last count in each store in the period, added up.
        fact: fact_day
        last: stock_on_hand_qty
        format: "#,##0"
      Days Out Of Stock: {fact: fact_week, sum: out_of_stock_times}

    dimensions:
      Calendar:
        role: calendar
        hierarchies:
          Fiscal: {Year: yr_num, Week: wk_num, Day: cal_dt}
          Weekday: {Weekday: {column: day_of_wk_num, caption: day_of_wk_desc, order_by: day_of_wk_num}}
        hide: "*"
      Store:
        role: store
        hierarchies:
          Markets: {Market: market_name, Submarket: submarket_name, Store: {column: store_key, caption: store_desc}}
          Geography: {Country: cntry_nm, Province: prov_state_desc, City: city}
          Type: {Type: store_type_desc}
        hide: "*"
      Product:
        role: product
        hierarchies:
          Range: {Category: category_name, Subcategory: subcategory_name, Product: {column: prod_key, caption: prod_name}}
          Brand: {Brand: brand_name}
        hide: "*"
