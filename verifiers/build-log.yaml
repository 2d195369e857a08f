# Colours and timings are noise; a skipped test is not.
name: build-log
artifact: ../samples/build-log/coloured.log
golden: ../samples/build-log/golden.log
format: text
normalize:
  - strip_ansi
  - line_endings
checks:
  - id: no-errors
    type: regex
    pattern: (?m)^error
    negate: true
  - id: log
    type: equals
    normalize:
      # Mask the timings, not every number:
      # the count of tests must still match.
      - mask: duration
