title: The full stop
text: >
  A model labels reviews, and sometimes adds a capital or a full stop. You could list each spelling, or accept any
  text that holds the word. One is too little and one too much. `m` walks through the answers that are misjudged.
goal: Forgive capitals and closing marks, but no change of meaning.
hint: >
  Add casefold and trim_punctuation with `a`, or let `s` find them. The check contains would also find positive in
  "not positive".
point: >
  Normalize as far as the task does not care, and no further. A label means the same with a full stop, so that may
  go; the words around it can reverse it, so they stay. In a password, even the capital would count.
golden: positive
answers:
  - {id: full stop, label: pass, artifact: positive.}
  - {id: capital, label: pass, artifact: "Positive\n"}
  - {id: both, label: pass, artifact: Positive.}
  - {id: opposite, label: fail, artifact: Negative.}
  - {id: denial, label: fail, artifact: not positive}
  - {id: hedge, label: fail, artifact: Positive or neutral.}
  - {id: exclamation mark, label: pass, artifact: Negative!, golden: negative, hidden: true}
  - {id: prefix, label: fail, artifact: non-negative, golden: negative, hidden: true}
verifier: |
  checks:
    - id: label
      type: equals
      normalize: [trim]
solution: |
  checks:
    - id: label
      type: equals
      normalize: [trim, casefold, trim_punctuation]
tempting: |
  checks:
    - id: label
      type: contains
      normalize: [trim, casefold]
