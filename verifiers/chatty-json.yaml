# The answer is JSON, wrapped in a fence and small talk.
name: chatty-json
artifact: ../samples/chatty-json/fenced.txt
golden: ../samples/chatty-json/golden.json
# Steps up here run first, for every check.
normalize:
  - extract_json
checks:
  - id: ticket
    type: equals
