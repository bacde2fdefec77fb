# Hairpins and short bursts, with oil where the lorries turn.
document: circuit
name: Quarry
track: quarry.csv
laps: 6
rain: 0.15
oil:
  - {along: 345, across: 3, length: 12, width: 3.5}
  - {along: 790, across: -2.5, length: 14, width: 3.5}
  - {along: 1215, across: -3, length: 9, width: 3}
