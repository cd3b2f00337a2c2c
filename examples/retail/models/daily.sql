-- A full join, because a day may have sales without a stock count, or a count without sales.
select
  coalesce(s.trans_dt, i.cal_dt) as cal_dt,
  coalesce(s.store_key, i.store_key) as store_key,
  coalesce(s.prod_key, i.prod_key) as prod_key,
  cast(coalesce(s.sales_qty, 0) as decimal(18,2)) as sales_qty,
  cast(s.sales_price as decimal(18,4)) as sales_price,
  cast(coalesce(s.sales_amt, 0) as decimal(18,2)) as sales_amt,
  cast(s.discount as decimal(18,4)) as discount,
  cast(coalesce(s.sales_cost, 0) as decimal(18,2)) as sales_cost,
  cast(coalesce(s.sales_mgrn, 0) as decimal(18,2)) as sales_mgrn,
  cast(coalesce(s.ship_cost, 0) as decimal(18,2)) as ship_cost,
  i.inventory_on_hand_qty as stock_on_hand_qty,
  i.inventory_on_order_qty as stock_on_order_qty,
  i.waste_qty,
  i.promotion_flg,
  i.next_delivery_dt,
  i.out_of_stock_flg = 1 as out_of_stock_flg,
  i.out_of_stock_flg = 0 as in_stock_flg,
  coalesce(i.inventory_on_hand_qty < s.sales_qty, false) as low_stock_flg
from (
  select trans_dt, store_key, prod_key,
    sum(sales_qty) as sales_qty, avg(sales_price) as sales_price, sum(sales_amt) as sales_amt,
    avg(discount) as discount, sum(sales_cost) as sales_cost, sum(sales_mgrn) as sales_mgrn,
    sum(ship_cost) as ship_cost
  from sales
  group by trans_dt, store_key, prod_key
) s
full join inventory i
  on i.cal_dt = s.trans_dt and i.store_key = s.store_key and i.prod_key = s.prod_key
