reports:
  trading_week:
    title: Trading week
    description: One fiscal week's sales, margin and closing stock.
    parameters:
      week: {level: Calendar.Fiscal.Week, preset: latest}
      market: {level: Store.Markets.Market}
    sections:
      - show: figures
        pivot: {measures: [Sales, Margin, Margin Rate, Stock On Hand]}
      - title: Sales and margin on every day so far
        show: line
        pivot: {rows: [Calendar.Fiscal.Day], measures: [Sales, Margin]}
        ignore: [week]
      - title: Stores
        pivot:
          rows: [Store.Markets.Market, Store.Markets.Store]
          measures: [Sales, Units, Margin, Margin Rate, Stock On Hand]
          sort: {by: Sales}
      - title: The five best-selling products
        pivot: {rows: [Product.Range.Product], measures: [Sales, Units, Margin Rate], top: 5}

  stock_health:
    title: Stock health
    description: Where shelves ran empty, and what was thrown away.
    sections:
      - title: Days out of stock by store
        show: bar
        pivot: {rows: [Store.Markets.Store], measures: [Days Out Of Stock], sort: {by: Days Out Of Stock}}
      - title: Products
        pivot:
          rows: [Product.Range.Category, Product.Range.Product]
          measures: [Days Out Of Stock, Stock On Hand, Waste]
          sort: {by: Days Out Of Stock}
