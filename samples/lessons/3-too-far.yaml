title: "Too far: 4.8 passes for 48"
text: >
  Someone got rid of full stops by deleting all punctuation. Now 4.8 passes for 48: a false positive, which nobody
  will report, since it looks like success. The ladder shows the step to blame. `d` removes the one under the cursor.
goal: Fail 4.8 and -48, and still pass "48." and "1,200".
hint: >
  Remove strip_punctuation with `d`. Two right answers now fail: go to each with `m`, and press `s`. You want
  trim_punctuation, which touches only the ends, and parse_number, which knows a separator from a point.
point: >
  Every step makes different things equal, so ask what else it erases. A false negative costs you a look; a false
  positive rewards the mistake, and an agent in training will find it. Prefer the narrow step that knows the data.
golden: "48"
answers:
  - {id: decimal point, label: fail, artifact: "4.8"}
  - {id: minus sign, label: fail, artifact: "-48"}
  - {id: exact, label: pass, artifact: "48"}
  - {id: full stop, label: pass, artifact: "48."}
  - {id: separator, label: pass, artifact: "1,200", golden: "1200"}
  - {id: millions, label: pass, artifact: "3,500,000.", golden: "3500000", hidden: true}
  - {id: fraction, label: fail, artifact: 1/2, golden: "12", hidden: true}
verifier: |
  checks:
    - id: amount
      type: equals
      normalize: [strip_punctuation]
solution: |
  checks:
    - id: amount
      type: equals
      normalize: [trim_punctuation, parse_number]
tempting: |
  checks:
    - id: amount
      type: equals
