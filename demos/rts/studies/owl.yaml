# The owl must still have a large town, and a guard for it.
document: study
extends: bull.yaml
arguments: [--brain, owl]

values:
  owl.most_workers: {from: 46, to: 52, whole: true, start: 48}
  owl.greed: {from: 0.75, to: 1, step: 0.05, start: 0.8}
  owl.learning: {from: 0.75, to: 1, step: 0.05, start: 0.9}
  owl.caution: {from: 0.7, to: 0.9, step: 0.05, start: 0.8}

require: [workers >= 45, army >= 1500]
