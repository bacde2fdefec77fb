# The fox must still raid, and keep an army to raid with.
document: study
extends: bull.yaml
arguments: [--brain, fox]

values:
  fox.most_workers: {from: 44, to: 50, whole: true, start: 48}
  fox.greed: {from: 0.4, to: 0.7, step: 0.05, start: 0.5}
  fox.learning: {from: 0.5, to: 0.7, step: 0.05, start: 0.6}
  fox.scout_rest: {from: 25, to: 45, step: 5, start: 35}

require: [destroyed >= 100, army >= 2300]
