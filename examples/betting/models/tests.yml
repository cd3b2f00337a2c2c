# `starloom test` runs these without the inbox.
x-rows:
  - &wager {bet_id: 1, tx_type: WAGER, event_at: "2025-03-01 20:00", player_id: 1, game_id: 1, channel: web,
            real_amount: 10.00, bonus_amount: 0}

tests:
  a_result_settles_its_bet:
    steps:
      - as_of: 2025-03-02
        given: {bet_events: [*wager]}
        expect: {fact_bet: [{bet_id: 1, cash_turnover: 10, result_at: null}]}
      - as_of: 2025-03-04
        given: {bet_events: [{<<: *wager, tx_type: RESULT, event_at: "2025-03-03 09:00", real_amount: 25.00}]}
    expect:
      fact_bet: [{bet_id: 1, cash_turnover: 10, cash_winning: 25, days_to_settle: 2}]

  a_move_that_is_reported_late_reaches_earlier_bets:
    steps:
      - as_of: 2025-03-02
        given:
          players: [{player_id: 1, country: Sweden, modified_at: 2025-01-01}]
          bet_events: [*wager]
        expect: {fact_bet: [{player.country: Sweden}]}
      - given:
          players: [{player_id: 1, country: Norway, modified_at: "2025-03-01 12:00"}]
    expect:
      fact_bet: [{player.country: Norway}]
