# A report can have the right shape and a wrong total.
name: sales-report
artifact: ../samples/sales-report/correct.json
golden: ../samples/sales-report/golden.json
checks:
  # A schema sees the shape, not the meaning.
  - id: shape
    type: schema
    schema: ../samples/sales-report/report.schema.json
  - id: total
    type: rule
    expr: total == sum(i.count for i in items)
  - id: items
    type: equals
    at: $.items
  # Forgive white space in this field alone.
  - id: title
    type: equals
    at: $.title
    normalize:
      - trim
      - collapse_whitespace
