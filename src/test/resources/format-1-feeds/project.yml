sources:
  scans: {file: ./scans/*, load: delta, changed_file: replace, columns: {gate: text, n: int}}
  tolls: {file: tolls/*, load: delta, columns: {gate: text, n: int}}
  prices: {file: prices/p_*.csv, load: delta, key: [gate], columns: {gate: text, n: int}}
  gates: {file: gates.csv, key: [gate], cursor: n, lookback: 0s, columns: {gate: text, n: int}}
dimensions:
  dim_gate: {from: gates, key: [gate], type1: [n]}
facts:
  fact_scan: {from: scans, measures: [n]}
  fact_toll: {from: tolls, measures: [n]}
  fact_price: {from: prices, key: [gate], measures: [n]}
