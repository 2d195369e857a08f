# One step too many lets 4.8 pass for 48.
name: price
artifact: ../samples/price/wrong-point.txt
golden: ../samples/price/golden.txt
format: text
checks:
  - id: price
    type: equals
    normalize:
      - trim
      # Meant for "48.", but it also deletes
      # the point of 4.8. Put parse_number
      # in its place.
      - strip_punctuation
