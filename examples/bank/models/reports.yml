reports:
  daily_branch_summary:
    title: Daily branch summary
    description: One day's business at each branch, and how it compares with the days before.
    parameters:
      day: {level: Date.Calendar.Date, preset: latest}
      region: {level: Branch.Branches.Region}
    sections:
      - show: figures
        pivot: {measures: [Amount, Transactions, Average Amount, Active Accounts]}
      - title: Amount on the last 30 days
        show: bar
        mdx: |
          SELECT [Measures].[Amount] ON COLUMNS, LastPeriods(30, @day) ON ROWS
          FROM [Bank] WHERE @region
      - title: Branches
        pivot:
          rows: [Branch.Branches.Region, Branch.Branches.Branch]
          measures: [Transactions, Amount, Average Amount, Largest Amount]
      - title: Cash deposits (CD), cheque deposits (CQD) and cash withdrawals (CW)
        pivot: {rows: [Branch.Branches.Region], columns: [Transaction.Type], measures: [Amount]}
    # With `mail` set in starloom.yml, this sends it each morning:
    # email: [{after: nightly, to: north@example.com, role: north}]

  product_balances:
    title: Product balances
    description: What the accounts hold as of the last load, by product and region.
    parameters:
      region: {level: Branch.Branches.Region}
    sections:
      - show: figures
        pivot: {measures: [Cleared Balance, Uncleared Balance, Accounts]}
      - title: Balances by product
        show: stacked
        pivot:
          rows: [Account.Products]
          measures: [Cleared Balance, Uncleared Balance]
          sort: {by: Cleared Balance}
      - title: Products in each region
        pivot:
          rows: [Account.Products, Branch.Branches.Region]
          measures: [Accounts, Cleared Balance, Uncleared Balance]
          sort: {by: Cleared Balance}
      - title: The ten largest accounts
        pivot: {rows: [Account.Holder], measures: [Cleared Balance, Uncleared Balance], top: 10}

  account_statement:
    title: Account statement
    description: One account's transactions in a period, with the balance after each.
    parameters:
      account: {type: int, preset: 1001}
      until: {type: date, preset_sql: "select cast(max(dot) as date) from fact_transaction"}
      days: {label: Days back, type: int, preset: 90}
    sections:
      - title: Holder
        sql: |
          select cust_name as name, cust_add as address, prod_name as product, br_id as home_branch
          from dim_account where acc_id = :account and is_current
      - show: figures
        sql: |
          with moves as (
            select cast(dot as date) > :until - :days as is_within,
              case when txn_type = 'CW' then -txn_amt else txn_amt end as amount
            from fact_transaction join dim_transaction using (transaction_sk)
            where acc_id = :account and cast(dot as date) <= :until)
          select
            sum(case when is_within then 0 else amount end) as opening_balance,
            sum(case when is_within and amount > 0 then amount else 0 end) as paid_in,
            sum(case when is_within and amount < 0 then -amount else 0 end) as paid_out,
            sum(amount) as closing_balance
          from moves
      - title: Transactions
        sql: |
          select month, date, details, branch, paid_in, paid_out, balance from (
            select f.dot, f.tran_id, month_name || ' ' || year_no as month, full_date as date,
              case txn_type when 'CD' then 'Cash deposit' when 'CW' then 'Cash withdrawal'
                else 'Cheque ' || chq_no end as details,
              br_name as branch,
              case when txn_type <> 'CW' then txn_amt end as paid_in,
              case when txn_type = 'CW' then txn_amt end as paid_out,
              sum(case when txn_type = 'CW' then -txn_amt else txn_amt end)
                over (order by f.dot, f.tran_id) as balance
            from fact_transaction as f
            join dim_transaction using (transaction_sk)
            join dim_branch using (branch_sk)
            join dim_date using (date_sk)
            where acc_id = :account) as moves
          where date > :until - :days and date <= :until
          order by dot, tran_id
        group_by: [month]
        sum: [paid_in, paid_out]

roles:
  north:
    description: Managers of the northern branches.
    cubes: {Bank: {Branch.Branches.Region: [North]}}
