# Wide, flowing and dry: the one to learn on. docs/racer-circuits.md explains each key.
document: circuit
name: Millpond
track: millpond.csv
laps: 7
rain: 0
