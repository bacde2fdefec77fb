# The steering pilot is to die as seldom as it can, and hit no less than it does untuned.
# A game has few deaths, and so tells little. The starts are the result of an earlier study of 300
# games in wider ranges, which itself began from trials of one value at a time.
document: study
program: ../../run
arguments: [asteroids, --headless, --rules, gauntlet, --brain, steering, --seconds, 600]

values:
  steering.warning: {from: 3, to: 7, step: 0.1, start: 4}
  steering.clearance: {from: 2, to: 22, step: 1, start: 10}
  steering.loyalty: {from: 0.1, to: 0.6, step: 0.02, start: 0.2}
  steering.minded: {from: 6, to: 20, whole: true, start: 10}
  steering.gun_range: {from: 550, to: 800, step: 10, start: 710}
  steering.margin: {from: 1, to: 10, step: 1, start: 5}
  steering.horizon: {from: 0.5, to: 1.6, step: 0.05, start: 1.15}
  steering.gap: {from: 5, to: 40, step: 1, start: 25}
  steering.shyness: {from: 0.5, to: 4, step: 0.1, start: 2.6}
  steering.pace: {from: 0.01, to: 0.08, step: 0.01, start: 0.04}

lowest: deaths / hits
require: hits >= 1830
seed: 2
trials: 310
population: 14
seeds: 2
spread: 0.5
judging: 12
