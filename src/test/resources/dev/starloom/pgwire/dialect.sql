# Each of these must give the names, types and values that PostgreSQL gives.
select * from sample order by id
select n / 2, n % 2, big / 2, n / 2.0, price / 2, ratio / 2, -n, n * big, price * price * 1000, price + n, 2 ^ n from sample order by id
select sum(n), sum(big), sum(price), sum(ratio), sum(n) / 3, sum(big) / 7, avg(n), avg(price), count(*), count(distinct flag), min(word), max(day) from sample
select n from sample order by n desc
select n from sample order by 1 limit 2 offset 1
select id, rank() over (order by n desc), sum(n) over (order by id rows between 1 preceding and current row), lag(price, 1, 0) over w, avg(n) over () from sample window w as (order by id) order by id
select round(price / 2, 2), round(price), round(ratio), round(n), trunc(price, 1), floor(price), ceil(price / 2), abs(price), sign(n), round(price, -1), price::int, ratio::int, (price / 2)::numeric(12,2) from sample order by id
select 1.23456::numeric, ratio::numeric, '1.23456'::numeric, (0.1 + ratio)::numeric(10,3), 0.1::float, n::float8 / 3, 1e3, .5, 3000000000, n::text, ratio::text, price::text, flag::text, day::text, moment::text from sample order by id
select coalesce(price * 1.005, price), case when flag then price * price else 1.5 end, greatest(price * 0.001, 0), nullif(n, 2), case n when 7 then 'seven' end from sample order by id
select price * 0.001 as x from sample union select sum(price) from sample union all select null order by x
select word like 'a\_b', word like 'hel_o%', word ilike 'HELLO%', word not like '%s%', word ~ 'wor', word !~* 'A', word || n, concat(word, flag, n), length(word), upper(word), initcap('hello wORLD') from sample order by id
select substring(word from 2 for 3), substr(word, -1, 4), substring(word, 0), substring(word from 'l+o'), left(word, -1), right(word, 2), lpad(word, 5, '*'), rpad(word, 4), position('o' in word), trim(both 'a' from word), split_part(word, ' ', 2), word::varchar(3), replace(word, 'l', ''), regexp_replace(word, 'l', 'L', 'g'), md5(word) from sample order by id
select day + 1, day - date '2024-01-01', day + interval '1 month', moment - day, moment + interval '1.5 hours', age(moment, day), day + n * interval '1 day', interval '1' year, date(moment), moment::time from sample order by id
select extract(year from day), extract(second from moment), extract(epoch from moment), extract(dow from day), extract(isodow from day), extract(week from moment), extract(doy from day), date_part('quarter', day), extract(milliseconds from moment), extract(month from day) / 2, extract(epoch from moment - day) from sample order by id
select date_trunc('month', day), date_trunc('week', moment), date_trunc('quarter', day)::date, date_trunc('hour', moment), make_date(2024, id, 1) from sample order by id
set timezone = 'Europe/Oslo'; select moment::timestamptz, date_trunc('month', day), moment at time zone 'America/New_York', moment::timestamptz + interval '1 day', moment::timestamptz + interval '24 hours', extract(epoch from moment::timestamptz), moment < timestamptz '2024-03-31 00:45+00', to_timestamp(id * 1e9 / 4), date_trunc('hour', timestamptz '2024-10-27 00:30+00'), timestamptz '2024-06-01 12:00' at time zone 'UTC+3' from sample order by id
select to_char(moment, 'YYYY-MM-DD"T"HH24:MI:SS.MS'), to_char(day, 'FMMonth Mon DY Q IW D'), to_char(moment, 'HH12 AM Day'), to_date('2024-03-05', 'YYYY-MM-DD') from sample order by id
select id from sample where day between '2024-01-01' and '2024-02-28' or moment > '2024-12-30T10:00:00' or price in (1, -10.5) order by id
select id, n in (7, null), n not in (select n from sample where id < 3), n = any(array[2, 7]), n <> all('{7,2}'), (id, n) in ((1, 7), (2, null)), n is distinct from 7, flag is not true, price / 2 = 1.005 from sample order by id
select (select max(n) from sample), exists(select from sample where n > 100), cast(1 as bigint), 'a', null, true, date '2024-01-01', (case when true then id end), array[1, 2], n::bigint, 1 as "A", 2 as a from sample where id = 1
select s.region, g.good, sum(amount) from fact_sale f join dim_shop s on s.shop_sk = f.shop_sk left join dim_good g using (good_sk) group by rollup (1, 2) having sum(amount) > 2 order by 1, 2
select * from (select id, n from sample) a full join (select id + 2 as id, word from sample) b using (id) order by id
select distinct flag, 1 from sample order by flag desc
select distinct on (flag) flag, id from sample order by flag, id desc
select flag as n, 'x', count(*) filter (where n > 0), string_agg(word, ',' order by n desc), array_agg(word order by id), bool_or(n > 5) from sample group by flag, 2 order by n
select percentile_cont(0.5) within group (order by price), percentile_disc(0.5) within group (order by n), stddev(n), var_pop(ratio) from sample
with recursive r(i) as (select 1 union all select i + 1 from r where i < 3), sample as (select i * 2 as j from r) select j, g from sample, generate_series(1, j / 3) g order by 1, 2
select * from (values (1, 'a'), (2.5, null)) v(x) except select 1, 'a'
select * from (select id from sample order by id desc) t limit 3
select E'a\tb\\', $$it's$$, format('%s.%I', word, 'Odd Name'), 7 / 2 * 2, - 2 ^ 2, not 1 = 2 and false, 1::bool from sample where id = 3
select (n || '')::int, to_char(day, 'YYYYMMDD')::date, day::text::timestamp from sample order by id
