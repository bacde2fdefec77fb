# Bull, who loses to fox more often than not, is to win half their matches. Only the sizes of their
# towns may change, so each keeps its traits and its ways. A match takes about 10 s of processor time.
document: study
program: ../../run
arguments: [rts, --headless, --difficulty, hard, --seconds, 1800, --brain, bull, --opponent, fox]

values:
  bull.most_workers: {from: 42, to: 48, step: 2, start: 42}
  fox.most_workers: {from: 42, to: 48, step: 2, start: 48}

cases: {--side: [0, 1]}
measure: (winner == 'player') + 0.5 * (winner == 'draw')
target: 0.5
trials: 400
