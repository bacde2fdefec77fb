# All who share a move that has a shape. The game writes its goal, and drills it in that shape.
name: squad
sources: [{name: order, signals: move}]
motion:
  interval: 0.2
  navigate: {rethink: 10}
  formation: {shape: line, files: 8, spacing: 1.15, pace: 0.92, patience: 0.7, capacity: 64}
