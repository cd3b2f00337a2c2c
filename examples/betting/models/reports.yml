reports:
  gaming_revenue:
    title: Gaming revenue
    description: Cash staked less cash won, on the bets that are settled.
    sections:
      - show: figures
        sql: |
          select sum(cash_turnover) as turnover, sum(cash_turnover - cash_winning) as revenue,
            sum(cash_turnover - cash_winning) / nullif(sum(cash_turnover), 0) as margin,
            count(*) as settled_bets
          from fact_bet where result_at is not null
        formats: {margin: 0.0%}
      - title: Turnover by country, as it was when each bet was placed
        show: bar
        pivot: {rows: [Player.Country], measures: [Cash Turnover], sort: {by: Cash Turnover}}
      - title: Games
        sql: |
          select category, game_name as game, count(*) as bets, sum(cash_turnover) as turnover,
            sum(cash_winning) as winnings, sum(cash_turnover - cash_winning) as revenue
          from fact_bet join dim_game using (game_sk) where result_at is not null
          group by category, game_name order by category, revenue desc
        group_by: [category]
        sum: [bets, turnover, winnings, revenue]

  open_bets:
    title: Open bets
    description: Bets that wait for their result, oldest first.
    parameters:
      least_stake: {type: "decimal(12,2)", preset: 0}
    sections:
      - sql: |
          select game_name as game, wager_at as placed, bet_id as bet, nickname as player,
            cash_turnover as cash, bonus_turnover as bonus
          from fact_bet join dim_game using (game_sk) join dim_player using (player_sk)
          where result_at is null and cash_turnover + bonus_turnover >= :least_stake
          order by wager_at, bet_id
        group_by: [game]
        sum: [cash, bonus]
