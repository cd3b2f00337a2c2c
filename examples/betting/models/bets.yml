dimensions:
  dim_date:
    calendar: {}

  dim_player:
    from: players
    key: [player_id]
    type0: [registered_on]
    type1: [nickname]
    type2: [country]

  dim_game:
    from: games
    key: [game_id]
    type1: [game_name, category]

  dim_channel:
    junk: {channel: text}

facts:
  fact_bet:
    description: One row per bet. Its result columns are NULL until it is settled.
    kind: accumulating
    from: bet_events
    key: [bet_id]
    surrogate_key: true
    time: event_at
    references:
      player: {dimension: dim_player, by: [player_id]}
      game: {dimension: dim_game, by: [game_id]}
      channel: {dimension: dim_channel, by: [channel]}
      date: {dimension: dim_date, by: [event_at]}
    milestones:
      wager:
        when: "tx_type = 'WAGER'"
        measures: {cash_turnover: sum(real_amount), bonus_turnover: sum(bonus_amount)}
      result:
        when: "tx_type = 'RESULT'"
        measures: {cash_winning: sum(real_amount), bonus_winning: sum(bonus_amount)}
    lags:
      days_to_settle: {from: wager, to: result}
