# `starloom test` runs these without the bank's database or files.
x-rows:
  - &pune {br_id: B1, br_name: Pune Camp, br_state: MH, reg_id: 1}
  - &asha {acc_id: 1001, cust_name: Asha, cust_add: 4 Hill Road, cust_state: MH, cust_zipcode: "411001",
           br_id: B1, prod_id: SB, status: A, doo: 2023-05-01, clr_bal: 900.50, unclr_bal: 0.00}
  - &deposit {tran_id: 1, acc_id: 1001, br_id: B1, staff_id: 7, txn_type: CD, chq_no: 100, chq_date: 2024-01-10,
              dot: 2024-01-10, txn_amt: 500.00}

tests:
  a_transaction_keeps_the_address_of_its_day:
    steps:
      - as_of: 2024-01-15
        given:
          regions: [{reg_id: 1, reg_name: West}]
          branches: [*pune]
          accounts: [*asha]
          transactions: [*deposit]
      - as_of: 2024-02-01
        given:
          accounts: [{<<: *asha, cust_add: 9 Lake View}]
          transactions: [{<<: *deposit, tran_id: 2, txn_type: CW, dot: 2024-02-05, txn_amt: 120.00}]
    expect:
      fact_transaction:
        - {tran_id: 1, account.cust_add: 4 Hill Road, branch.reg_name: West}
        - {tran_id: 2, account.cust_add: 9 Lake View, branch.reg_name: West}
    cells:
      - {measure: Amount, value: 620}
      - {measure: Withdrawals, value: 120}

  a_negative_amount_stops_the_load:
    steps:
      - given: {transactions: [{<<: *deposit, txn_amt: -5.00}]}
        fails: positive_amount
