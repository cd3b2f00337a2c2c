# Only the fact is named, so its measures and hierarchies come by default.
cubes:
  Betting:
    facts: [fact_bet]
