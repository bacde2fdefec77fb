document: study
extends: veteran.yaml
arguments: [--brain, ../data/drivers/steady.yaml]
values:
  steady.talent: {from: -0.1, to: 0.06, step: 0.005}
target: 45.5
