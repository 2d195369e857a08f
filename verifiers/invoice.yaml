# An invoice must add up to the cent.
name: invoice
artifact: ../samples/invoice/wrong-cent.json
golden: ../samples/invoice/golden.json
checks:
  # Numbers are exact: 3 * 0.10 is 0.30,
  # so money needs no tolerance.
  - id: amounts
    type: rule
    at: $.lines[*]
    expr: amount == quantity * price
  - id: subtotal
    type: rule
    expr: subtotal == sum(x.amount for x in lines)
  - id: tax
    type: rule
    expr: tax == round(subtotal * 0.08, 2)
  - id: total
    type: rule
    expr: total == subtotal + tax
  # Rules say which sum is off. Only the
  # golden says that it is the right invoice.
  - id: invoice
    type: equals
