# Ids change and records shuffle; the data must not.
name: api-response
artifact: ../samples/api-response/shuffled.json
golden: ../samples/api-response/golden.json
checks:
  - id: response
    type: equals
    normalize:
      # Aim a lossy step at one field, and
      # it can hide nothing in the others.
      - mask:
          what: uuid
          at: $.request_id
      - mask:
          what: timestamp
          at: $.served_at
      # Order is ignored; repeats still count.
      - sort:
          at: $.orders
