# Airline agents: only the calls that changed something count, in any order.
name: tau-airline
format: json
checks:
  - id: changes
    type: equals
    normalize:
      # A refused call changed nothing.
      - keep_where: {expr: not error, side: artifact}
      # Nor does one that reads, thinks or hands over.
      - keep_where: {expr: 'not matches(name, "^(get_|search_|list_|calculate$|think$|transfer_)")'}
      - drop: {at: "$[*].error"}
      - sort
criteria:
  - accuracy >= 0.975  # 195 of 200
