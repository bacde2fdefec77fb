# The top rung of the drivers' ladder: 2.2 s a lap of Millpond behind `layered`, alone in the same car. The other
# studies here extend this one, each 0.25 s a lap slower than the last.
document: study
program: [../../run, racer, --headless, --circuit, millpond, --cars, 1, --laps, 3, --weather, dry]
arguments: [--brain, ../data/drivers/veteran.yaml]
values:
  veteran.talent: {from: -0.1, to: 0.06, step: 0.005}   # beyond these, a difficulty's skill is out of range
measure: mean_lap
target: 44.75
trials: 110
