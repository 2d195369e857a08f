# Two exports of one table differ in order and number style.
name: csv-export
artifact: ../samples/csv-export/spreadsheet.csv
golden: ../samples/csv-export/golden.csv
checks:
  # A table is a list of rows. Cells are
  # text, so 8.00 is not 8 until parsed.
  - id: rows
    type: equals
    normalize:
      - parse_number:
          at: $[*].price
      - sort
