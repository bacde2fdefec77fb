# A fast figure of eight, where it often rains.
document: circuit
name: Viaduct
track: viaduct.csv
laps: 6
rain: 0.7
