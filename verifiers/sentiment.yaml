# A right label fails on its full stop: rescue it.
name: sentiment
artifact: ../samples/sentiment/full-stop.txt
golden: ../samples/sentiment/golden.txt
format: text
checks:
  - id: label
    type: equals
    # Only these differences are forgiven.
    # Steps run in order, on both sides.
    normalize:
      - trim
      - casefold
