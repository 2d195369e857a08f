title: Exact match
text: >
  The agent was asked for the capital of Norway and said Oslo, yet the verdict is FAIL. Look closely: its answer ends
  in a line break, ↵. A right answer that fails is a false negative. `x` says why, and `s` suggests a step.
goal: Pass every right answer, and keep failing the wrong ones.
hint: Press `s` and then `enter`, or `a` and type trim. It strips white space from both ends, and nothing else.
point: >
  A check forgives only what you name. You named one step, the ladder shows the verdict turning at it, and no wrong
  answer came along. The unseen answers passed too: you mended a kind of mistake, not one case.
golden: Oslo
answers:
  - {id: line break, label: pass, artifact: "Oslo\n"}
  - {id: exact, label: pass, artifact: Oslo}
  - {id: other city, label: fail, artifact: "Bergen\n"}
  - {id: denial, label: fail, artifact: not Oslo}
  - {id: leading space, label: pass, artifact: " Lima", golden: Lima, hidden: true}
  - {id: two guesses, label: fail, artifact: Lima or Cusco, golden: Lima, hidden: true}
verifier: |
  checks:
    - id: city
      type: equals
solution: |
  checks:
    - id: city
      type: equals
      normalize: [trim]
tempting: |
  checks:
    - id: city
      type: contains
