# The best first six minutes against `layered` that are still the bull's: he must draw blood in them.
# The ranges keep him in character too. fox.yaml and owl.yaml extend this study.
document: study
program: [../../run, rts, --headless, --difficulty, hard, --seconds, 360, --opponent, layered]
arguments: [--brain, bull]

values:
  bull.most_workers: {from: 40, to: 48, whole: true, start: 42}
  bull.greed: {from: 0.1, to: 0.35, step: 0.05, start: 0.2}
  bull.aggression: {from: 0.7, to: 0.9, step: 0.05, start: 0.75}
  bull.caution: {from: 0.25, to: 0.45, step: 0.05, start: 0.35}

cases: {--side: [0, 1]}
highest: gathered - lost + destroyed
require: destroyed >= 500
trials: 160
population: 8
judging: 10
