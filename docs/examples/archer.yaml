document: study
program: [python3, archer.py]
values:
  range: {from: 5, to: 40, step: 0.5}
  patience: {from: 0.1, to: 10, log: true}
  shield: truth
lowest: wounds / hits
require: hits >= 20
trials: 1000
